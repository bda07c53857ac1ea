// The child process: says what it can do, and then answers each recording that it is sent with a frame.
import { capabilitiesOf, hasExtension } from '../../scene/capabilities.ts';
import { messageOf } from '../../scene/errors.ts';
import type { Capabilities, Recording } from '../../scene/recording.ts';
import { closeContext } from '../../scene/scene.ts';
import type { Answer, Greeting } from '../child-process.ts';
import { ensureDisplay } from '../display.ts';
import { ReferenceUnavailable, Unsupported, type Reference } from '../reference.ts';
import { createReferenceContext, driverOf } from './context.ts';
import { drawRecording, extensionsOf } from './draw.ts';
import { loadBinding } from './native.ts';

const send = (message: Greeting | Answer): unknown => process.send!(message);

function probe(createWebGL2Context: boolean): [Capabilities, driver: string] {
  const gl = createReferenceContext(1, 1, { createWebGL2Context })!;
  const found: [Capabilities, string] = [capabilitiesOf(gl), driverOf(gl)];
  closeContext(gl);
  return found;
}

function answer(recording: Recording, capabilities: Reference['capabilities']): Answer {
  const memory = process.memoryUsage.rss();
  try {
    const offered = capabilities[recording.webgl2 ? 'webgl2' : 'webgl1'];
    const lacking = extensionsOf(recording).find((extension) => !hasExtension(offered, extension));
    if (lacking !== undefined) throw new Unsupported(`it lacks the extension ${lacking}`);
    return { memory, frame: drawRecording(recording) };
  } catch (error) {
    if (error instanceof Unsupported) return { memory, unsupported: `headless-gl cannot run this: ${error.message}` };
    return { memory, failure: messageOf(error) };
  }
}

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
