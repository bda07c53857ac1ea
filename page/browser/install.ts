// Puts exact-gl in place of a real browser's WebGL: in this window or worker, and in its frames and workers.
import { serveAsThread } from '../../rasterizer/hosted.ts';
import { Agent, type Global } from './agent.ts';
import { installBlobUrls } from './blob-urls.ts';
import { installCanvases } from './canvas/index.ts';
import { installClock } from './clock/index.ts';
import { watchFrames } from './frames.ts';
import { INSTALL_IN_FRAME, type Launch, Program, type Script } from './program.ts';
import { installThreads } from './threads.ts';
import { installUploads } from './uploads/index.ts';
import { installWorkers } from './workers/index.ts';

/** `finish` is called last for each window and worker. */
export function install(script: Script, launch: Launch, finish: (agent: Agent) => void): void {
  if (launch.isThread) return serveAsThread();
  const program = new Program(script);
  installThreads(program, launch.options);
  const key = Symbol.for(INSTALL_IN_FRAME);

  function installIn(global: Global, embedder?: Agent): void {
    if (Object.hasOwn(global, key)) return;
    const agent = new Agent(global, launch.options, embedder);
    const installInFrame = (frame: Global): void => installIn(frame, agent);
    Object.defineProperty(global, key, { value: installInFrame });
    installBlobUrls(agent);
    installWorkers(agent, program, launch.workerUrl);
    installUploads(agent);
    installCanvases(agent);
    if (launch.options.clock) installClock(agent, launch.heldScript);
    finish(agent);
    if (agent.isWindow) watchFrames(agent, installInFrame);
  }

  installIn(globalThis as Global);
}
