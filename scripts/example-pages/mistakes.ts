// `npm run mistakes`: plants ordinary mistakes in copies of the example pages, and checks that one command leads from a
// pixel that is wrong to the cause. `--filter PATTERN` chooses mistakes, and `--show` prints all that the commands said.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { globSync } from 'tinyglobby';
import { readPng } from '../../support/image/png.ts';
import { ROOT, runQuietly } from '../process.mjs';
import { buildExamplePages, BUILT_PAGES } from './build.ts';

interface Mistake {
  page: string;
  /** It is made wherever the page's built files have this. */
  edit: [from: string | RegExp, to: string];
  command: 'explain' | 'debug' | 'diff';
  cause: RegExp;
}

const after = (line: string, more: string): Mistake['edit'] => [line, `${line} ${more}`];

const MISTAKES: Record<string, Mistake> = {
  'a zero normal': {
    page: 'three',
    edit: after('scene.add(floor);', 'floor.geometry.attributes.normal.array.fill(0);'),
    command: 'explain',
    cause: /first NaN or infinity is at line \d+ of the vertex shader: normalize\(\(0, 0, 0\)\)/,
  },
  'a missing mip chain': {
    page: 'three',
    edit: after('texture.colorSpace = THREE.SRGBColorSpace;', 'texture.generateMipmaps = false;'),
    command: 'explain',
    cause: /The texture of map has no mipmaps/,
  },
  'a wrong winding': {
    page: 'three',
    edit: after('scene.add(floor);', 'floor.geometry.index.array.reverse();'),
    command: 'explain',
    cause: /culled for facing back .*winding is likely the wrong way round/,
  },
  'a position that is NaN': {
    page: 'three',
    edit: ['label.position.set(1.65, 0.43, 0.6)', 'label.position.set(1.65, 0.43, 0.6 * label.depth)'],
    command: 'explain',
    cause: /the uniform modelViewMatrix has a NaN/,
  },
  'a near plane that is too far': {
    page: 'three',
    edit: ['window.innerHeight, 0.1, 40', 'window.innerHeight, 6, 40'],
    command: 'explain',
    cause: /clipped: this part of it is outside the near plane/,
  },
  'a shadow bias of 0': {
    page: 'react-three-fiber',
    edit: [/("shadow-normalBias":\s*)0?\.04/, '$10'],
    command: 'debug',
    cause: /shadowNormalBias = 0\n/,
  },
  'a light with no direction': {
    page: 'p5',
    edit: ['165, -0.5, 0.8, -0.4)', '165, 0, 0, 0)'],
    command: 'explain',
    cause: /is given uLightingDirection\[0\] = \(NaN, NaN, NaN\)/,
  },
  'a changed uniform in an early pass': {
    page: 'pixi',
    edit: [/strength: ?18/, 'strength:6'],
    command: 'diff',
    cause: /(?<=differ:\n {2})uniform uStrength of draw \d+ was/,
  },
  'a glow of the wrong colour': {
    page: 'babylon',
    edit: [/(emissiveColor ?= ?new \w+\()0?\.45/, '$1.95'],
    command: 'diff',
    cause: /(?<=differ:\n {2})uniform \S*(glowColor|vEmissiveColor) of draw \d+ was \(0\.45, .* is \(0\.95, /,
  },
  'a line that is too wide': {
    page: 'maplibre',
    edit: ['"line-width": 6 }', '"line-width": 12 }'],
    command: 'diff',
    cause: /(?<=differ:\n {2})uniform u_width of draw \d+ was 6 and is 12/,
  },
};

const { values } = parseArgs({ options: { filter: { type: 'string', default: '' }, show: { type: 'boolean' } } });
const top = mkdtempSync(join(tmpdir(), 'exact-gl-'));
process.on('exit', () => rmSync(top, { recursive: true }));

const cli = (...words: string[]): string => runQuietly(process.execPath, ['dist/cli/index.js', ...words]).output;

function plant({ page, edit: [from, to] }: Mistake, folder: string): string {
  cpSync(join(ROOT, BUILT_PAGES, page), folder, { recursive: true });
  for (const file of globSync('**/*.{html,js,json}', { cwd: folder, ignore: 'vendor', absolute: true })) {
    writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
  }
  return join(folder, `${page}.html`);
}

/** The one that has changed most. Undefined if none has. */
async function wrongPixel(...pages: string[]): Promise<string | undefined> {
  const pictures = [];
  for (const page of pages) {
    const file = join(top, `${basename(page)}.png`);
    cli('render', page, '--out', file);
    pictures.push(await readPng(file));
  }
  const [{ data: right, width }, { data: wrong }] = pictures;
  const errors = right.map((level, at) => Math.abs(level - wrong[at]));
  const most = errors.reduce((a, b) => Math.max(a, b));
  const pixel = errors.indexOf(most) >> 2;
  return most === 0 ? undefined : `${pixel % width},${Math.floor(pixel / width)}`;
}

buildExamplePages();
let [passed, failed] = [0, 0];
for (const [name, mistake] of Object.entries(MISTAKES).filter(([name]) => new RegExp(values.filter).test(name))) {
  const right = join(BUILT_PAGES, mistake.page, `${mistake.page}.html`);
  const wrong = plant(mistake, join(top, String(passed + failed)));
  const pixel = await wrongPixel(right, wrong);
  const { command, cause } = mistake;
  const said =
    pixel === undefined ? '' : command === 'diff' ? cli(command, right, wrong) : cli(command, wrong, '--pixel', pixel);
  if (values.show) console.log(said);
  const line = new RegExp(`.*${cause.source}.*`).exec(said)?.[0].trim();
  console.log(`${name}, in ${mistake.page}: ${pixel === undefined ? 'no pixel is wrong' : command}`);
  console.log(`    ${line?.split('\n')[0] ?? 'THE CAUSE IS NOT NAMED'}`);
  if (line === undefined) failed++;
  else passed++;
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed === 0 && passed > 0 ? 0 : 1;
