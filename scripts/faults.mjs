// `npm run faults`: checks that the catalogue catches each of the faults in conformance/suites/mutation/.
import { runNode } from './process.mjs';
import { setUp } from './set-up.mjs';

setUp();
runNode(['--import', 'tsx', 'conformance/suites/mutation/run.ts', ...process.argv.slice(2)]);
