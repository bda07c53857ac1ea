// `npm run bench:golden`: the time and memory that `exact-gl golden check` takes for 200 scenes of 256x256.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { table } from '../../cli/output/table.ts';
import { programOf } from '../../reference/measure/program.ts';
import type { Usage } from './golden-usage.ts';

const SCENES = 200;
const LIMITS = { seconds: 20, megabytes: 500 };

/** A module that stands alone: a depth-tested, rippled surface of 2,048 triangles, with shaders that no other shares. */
function sceneSource(index: number, brightness: number): string {
  const vertex = `#version 300 es
    out vec2 place;
    void main() {
      int cell = gl_VertexID / 6, corner = gl_VertexID % 6;
      place = vec2(cell % 32 + corner % 2, cell / 32 + int(corner >= 2 && corner <= 4)) / 16.0 - 1.0;
      float height = sin(length(place) * ${(4 + index / 20).toFixed(2)});
      gl_Position = vec4(place * 1.2 + vec2(0.0, height * 0.15), place.y * 0.5, 1.0);
    }`;
  const fragment = `#version 300 es
    precision highp float;
    in vec2 place;
    out vec4 color;
    void main() {
      vec3 hue = 0.5 + 0.5 * cos(place.xyx * 3.0 + vec3(0, 2, 4) + ${index}.0);
      color = vec4(hue * ${brightness.toFixed(2)} * max(0.2, normalize(vec3(place, 1.0)).z), 1.0);
    }`;
  return `export const size: number[] = [256, 256];
    export default function draw(gl: WebGL2RenderingContext): void {
      const program = (${programOf})(gl, \`${vertex}\`, \`${fragment}\`);
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.enable(gl.DEPTH_TEST);
      gl.drawArrays(gl.TRIANGLES, 0, 32 * 32 * 6);
      if (gl.getError() !== gl.NO_ERROR) throw new Error('The scene did not draw.');
    }`;
}

/** The command's own peak, plus the highest among the processes that draw, which never run at once. */
function totalOf(log: string): { cpuSeconds: number; megabytes: number } {
  const reports = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Usage);
  const last = [...new Map(reports.map((usage) => [usage.pid, usage])).values()];
  const peak = (isChild: boolean): number =>
    Math.max(...last.filter((usage) => usage.isChild === isChild).map(({ peakBytes }) => peakBytes));
  return {
    cpuSeconds: last.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0),
    megabytes: (peak(false) + peak(true)) / 1e6,
  };
}

function measure(
  folder: string,
  action: string,
  brightness: number,
  expected: string,
): { seconds: number; cpuSeconds: number; megabytes: number } {
  for (let index = 0; index < SCENES; index++)
    writeFileSync(join(folder, 'scenes', `${index}.ts`), sceneSource(index, brightness));
  const log = join(folder, `${expected}.jsonl`);
  const [probe, cli] = ['golden-usage.js', '../../cli/index.js'].map((path) => new URL(path, import.meta.url));
  const args = ['--import', probe.href, fileURLToPath(cli), 'golden', action, 'scenes', '--dir', 'baselines', '--json'];
  const start = performance.now();
  const { stdout } = spawnSync(process.execPath, args, {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, USAGE_LOG: log },
  });
  const seconds = (performance.now() - start) / 1000;
  if (JSON.parse(stdout).summary?.[expected] !== SCENES)
    throw new Error(`Not every scene ${expected}:\n${stdout.slice(0, 2000)}`);
  return { seconds, ...totalOf(readFileSync(log, 'utf8')) };
}

const folder = mkdtempSync(join(tmpdir(), 'exact-gl-'));
mkdirSync(join(folder, 'scenes'));
try {
  const runs = {
    'update, all new': measure(folder, 'update', 1, 'added'),
    'check, all pass': measure(folder, 'check', 1, 'passed'),
    'check, all 8% darker': measure(folder, 'check', 0.92, 'changed'),
  };
  const rows = Object.entries(runs).map(([name, run]) => [
    name,
    run.seconds.toFixed(1),
    run.cpuSeconds.toFixed(1),
    Math.round(run.megabytes),
  ]);
  console.log(table([`${SCENES} scenes of 256x256`, 'wall s', 'CPU s', 'peak MB'], rows));
  const { seconds, megabytes } = runs['check, all pass'];
  const isMet = seconds < LIMITS.seconds && megabytes < LIMITS.megabytes;
  console.log(`\nNode ${process.version}, ${availableParallelism()} cores, load average ${loadavg()[0].toFixed(1)}`);
  console.log(`A passing check is ${isMet ? 'within' : 'OUTSIDE'} ${LIMITS.seconds} s and ${LIMITS.megabytes} MB.`);
  process.exitCode = isMet ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
