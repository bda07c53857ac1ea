// The child process: says what it can do, and then answers each recording that it is sent with a frame.
import { capabilitiesOf } from '../../scene/capabilities.ts';
import { StartError } from '../../scene/errors.ts';
import type { Capabilities, Recording } from '../../scene/recording/recording.ts';
import { closeContext } from '../../scene/scene.ts';
import { messageOf } from '../../support/messages.ts';
import { endWithParent } from '../../support/process/watchdog.ts';
import type { Ready, Reply } from '../child-process.ts';
import { ensureDisplay } from '../display.ts';
import { requireExtensions } from '../measure/measuring-context.ts';
import { ReferenceUnavailable, Unsupported, type Reference } from '../reference.ts';
import { createReferenceContext, driverOf } from './context.ts';
import { drawRecording } from './draw.ts';
import { loadBinding } from './native.ts';

const send = (message: Ready | Reply): unknown => process.send!(message);

function probe(createWebGL2Context: boolean): [Capabilities, driver: string] {
  const gl = createReferenceContext(1, 1, { createWebGL2Context })!;
  const found: [Capabilities, string] = [capabilitiesOf(gl), driverOf(gl)];
  closeContext(gl);
  return found;
}

function answer(recording: Recording, capabilities: Reference['capabilities']): Reply {
  const memory = process.memoryUsage.rss();
  try {
    requireExtensions(recording, capabilities);
    return { memory, frame: drawRecording(recording) };
  } catch (error) {
    if (error instanceof Unsupported || error instanceof StartError)
      return { memory, unsupported: `headless-gl cannot run this: ${error.message}` };
    return { memory, failure: messageOf(error) };
  }
}

endWithParent();
try {
  loadBinding();
  await ensureDisplay();
  const [[webgl1], [webgl2, driver]] = [probe(false), probe(true)];
  const capabilities = { webgl1, webgl2 };
  process.on('message', (recording: Recording) => send(answer(recording, capabilities)));
  send({ driver, capabilities });
} catch (error) {
  if (!(error instanceof ReferenceUnavailable)) throw error;
  send({ missing: error.missing, message: error.message });
}
