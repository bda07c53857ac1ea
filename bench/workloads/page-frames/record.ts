// The child process that records one frame of a page, which is offered only what headless-gl has too.
import createContext from '../../../rasterizer/index.ts';
import { openReference } from '../../../reference/open.ts';
import { observeCapture } from '../../../scene/capture/observe-capture.ts';
import { recordPage } from '../../../scene/page/record-page.ts';
import { formatRecording } from '../../../scene/recording/format.ts';
import { sceneOf } from '../../../scene/recording/replay.ts';
import { writeWholeFile } from '../../../support/files/write-file.ts';
import { SIZE } from '../../workload.ts';

const [page, file] = process.argv.slice(2);
const reference = await openReference();
await reference.close();
const options = { at: 1000, viewport: [SIZE, SIZE] as const };
const { recording, changing, diagnosis } = await recordPage(page, options, reference.capabilities);
if (diagnosis.faults.length > 0) throw new Error(diagnosis.faults.join('\n'));
// Some extensions come on with others. This leaves out those that headless-gl lacks and the frame does not need.
const capabilities = reference.capabilities[recording.webgl2 ? 'webgl2' : 'webgl1'];
const portable = await observeCapture(sceneOf(recording), createContext, capabilities);
writeWholeFile(file, formatRecording(portable.recording, changing));
