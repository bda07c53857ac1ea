// Runs a scene file for a command, and finds the faults behind its picture, those that show only later included.
import createContext, { createCanvas } from '../../rasterizer/index.ts';
import { type Capture, type Diagnosis, digestOf, SceneMonitor } from '../faults.ts';
import type { Frame } from '../frame.ts';
import { imageOf } from '../frame-image.ts';
import type { PageOptions } from '../../page/options.ts';
import { isPage, runsInBrowser } from '../page/options.ts';
import { render } from '../render.ts';
import { closeContext, type Scene } from '../scene.ts';
import { checkSceneFile, loadScene } from './load.ts';
import { type UnawaitedWork, runUntilIdle } from './pending-work.ts';

export interface SceneRun<Result> extends Diagnosis, Pick<UnawaitedWork, 'isBusy'> {
  scene: Scene;
  result: Result;
}

/** Where Wasm can have no memory, the module loader fails first, and says nothing of the cause. */
function checkContextsOpen(): void {
  const canvas = createCanvas(1, 1);
  let cause = '';
  canvas.addEventListener('webglcontextcreationerror', (event) => (cause = (event as WebGLContextEvent).statusMessage));
  const gl = canvas.getContext('webgl');
  if (gl === null) throw new Error(`Cannot make a WebGL context. ${cause}`);
  closeContext(gl);
}

/** `use` draws the scene. The process must be running no other, since any stray error is put down to this one. */
export async function runSceneFile<Result>(
  file: string,
  use: (scene: Scene) => Promise<Result>,
  options: PageOptions = {},
): Promise<SceneRun<Result>> {
  checkContextsOpen();
  if (isPage(file)) {
    // A page keeps its own errors, and has nothing running once it is closed.
    const scene = await loadScene(file, options);
    return { scene, result: await use(scene), isBusy: false, ...scene.diagnosis! };
  }
  let monitor: SceneMonitor | undefined;
  const [result, { errors, isBusy }] = await runUntilIdle(
    async () => use((monitor = new SceneMonitor(await loadScene(file, options))).scene),
    () => monitor?.phase ?? 'loading',
  );
  return { scene: monitor!.scene, result, isBusy, ...monitor!.diagnose(errors) };
}

/** The picture of a scene file. A page is not recorded for this, so what nobody sees of it is never drawn. */
export async function renderSceneFile(
  file: string,
  options: PageOptions = {},
): Promise<Capture & Pick<UnawaitedWork, 'isBusy'>> {
  if (isPage(file)) {
    await checkSceneFile(file, options);
    if (runsInBrowser(file, options)) {
      const { renderInBrowser } = await import('../browser/host/run-page.ts');
      return { ...(await renderInBrowser(file, options)), isBusy: false };
    }
    const { renderPage } = await import('../page/run-page.ts');
    return { ...(await renderPage(file, options)), isBusy: false };
  }
  let digest = {};
  const draw = (loaded: Scene): Promise<Frame> => render(loaded, createContext, (gl) => (digest = digestOf(gl)));
  const { scene, result, ...rest } = await runSceneFile(file, draw, options);
  const isPremultiplied = scene.attributes.premultipliedAlpha !== false;
  return { image: imageOf(result, 'color'), isPremultiplied, ...rest, ...digest };
}
