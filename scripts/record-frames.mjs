// `npm run record-frames`: draws the catalogue with headless-gl, and keeps the frames under golden/frames/.
import { runNode } from './process.mjs';
import { setUp } from './set-up.mjs';

setUp();
runNode(['--import', 'tsx', 'conformance/validate/recorded/record-frames.ts']);
