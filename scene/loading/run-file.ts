// Runs a scene file for a command, and finds the faults behind its picture, those that show only later included.
import { createCanvas } from '../../rasterizer/index.ts';
import { type Diagnosis, SceneMonitor } from '../faults.ts';
import { closeContext, type Scene } from '../scene.ts';
import { loadScene } from './load.ts';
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
): Promise<SceneRun<Result>> {
  checkContextsOpen();
  let monitor: SceneMonitor | undefined;
  const [result, { errors, isBusy }] = await runUntilIdle(
    async () => use((monitor = new SceneMonitor(await loadScene(file))).scene),
    () => monitor?.phase ?? 'loading',
  );
  return { scene: monitor!.scene, result, isBusy, ...monitor!.diagnose(errors) };
}
