// `npm start`: draws the catalogue on both sides. Arguments go to `exact-gl conformance`.
import { CLI, runNode } from './process.mjs';
import { setUp } from './set-up.mjs';

setUp();
runNode([...CLI, 'conformance', '--reference', 'auto', ...process.argv.slice(2)]);
