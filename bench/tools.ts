// What the debugger and the golden digest cost, on a three.js page that has 500 draws a frame.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { type Outcome, Status } from '../cli/outcome.ts';
import { table } from '../cli/output/table.ts';
import { CLI_FILE } from '../support/command-line/installation.ts';
import { medians, type Run } from './cold/timing.ts';

const MOST = { debug: 3, digest: 1.1 };
const NO_DIGEST = new URL(`golden/no-digest${extname(import.meta.url)}`, import.meta.url).href;

/** 500 lit spheres of 720 triangles, each with a material of its own. With `isMoving` they turn for a second. */
const pageOf = (isMoving: boolean): string => `<!doctype html><body style="margin: 0"><script type="module">
  import * as THREE from './three.module.js';
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(innerWidth, innerHeight);
  document.body.append(renderer.domElement);
  const scene = new THREE.Scene();
  scene.add(new THREE.HemisphereLight(), new THREE.DirectionalLight(0xffffff, 2).translateX(1).translateZ(2));
  const geometry = new THREE.SphereGeometry(0.6, 24, 16);
  for (let at = 0; at < 500; at++) {
    const material = new THREE.MeshStandardMaterial({ color: new THREE.Color().setHSL(at / 500, 0.7, 0.5), roughness: 0.3 + (at % 7) / 10 });
    scene.add(new THREE.Mesh(geometry, material).translateX((at % 25) - 12).translateY(Math.floor(at / 25) - 10));
  }
  const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight).translateZ(26);
  const draw = (time = 0) => renderer.render(scene, camera, (scene.rotation.y = time / 10000));
  ${isMoving ? 'renderer.setAnimationLoop(draw)' : 'draw()'};
</script>`;

export async function toolCosts(rounds: number): Promise<Outcome> {
  const top = mkdtempSync(join(tmpdir(), 'exact-gl-bench-'));
  process.on('exit', () => rmSync(top, { recursive: true, force: true }));
  const three = dirname(createRequire(import.meta.url).resolve('three'));
  for (const file of ['three.module.js', 'three.core.js']) cpSync(join(three, file), join(top, file));

  const results = [];
  for (const name of ['still', 'moving']) {
    const page = join(top, `${name}.html`);
    writeFileSync(page, pageOf(name === 'moving'));
    const golden = (action: string): string[] => [
      CLI_FILE,
      'golden',
      action,
      page,
      '--dir',
      join(top, 'baselines'),
      '--out',
      join(top, 'out'),
    ];
    await medians([[golden('update')]], 0);
    const runs: Run[] = [
      [[CLI_FILE, 'render', page, '--out', join(top, 'out')]],
      [[CLI_FILE, 'debug', page, '--pixel', '400,300']],
      [['--import', NO_DIGEST, ...golden('check')]],
      [golden('check')],
    ];
    const [render, debug, bare, check] = await medians(runs, rounds);
    results.push({ name, render, debug, debugRatio: debug / render, bare, check, digestRatio: check / bare });
  }
  const headings = ['page', 'render ms', 'debug ms', 'ratio', 'check with no digest ms', 'check ms', 'ratio'];
  const rows = results.map(({ name, ...figures }) => [
    name,
    ...Object.values(figures).map((value) => value.toFixed(value < 10 ? 2 : 0)),
  ]);
  const isMet = results.every(({ debugRatio, digestRatio }) => debugRatio <= MOST.debug && digestRatio < MOST.digest);
  return { status: isMet ? Status.passed : Status.differences, json: { results }, text: table(headings, rows) };
}
