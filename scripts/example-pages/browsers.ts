// `npm run pages:browsers`: draws each example page with exact-gl in Node, Chromium and Firefox, and counts the pixels
// in which each browser differs from Node. The first run has a plain server, and each further one a server that answers
// after a random delay. `--runs N` is their number, `--filter PATTERN` chooses pages, and `--browser NAME` one browser.
import { mkdirSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import pTimeout from 'p-timeout';
import { table } from '../../cli/output/table.ts';
import { useBundledFonts } from '../../reference/chromium/fonts.ts';
import { type Engine, ENGINES, startEngine } from '../../scene/browser/fixtures/engines.ts';
import { browserScript } from '../../scene/browser/source.ts';
import { renderPage } from '../../scene/page/run-page.ts';
import { servePage } from '../../support/browser/serve.ts';
import type { Image } from '../../support/image/image.ts';
import { writePng } from '../../support/image/png.ts';
import { fail } from '../hashes.ts';
import { builtExamplePages } from './build.ts';

/** Browsers draw glyphs and decode JPEGs in their own ways. These pages need only give the same bytes in each run. */
const LEFT_TO_THE_BROWSER: Record<string, string | undefined> = {
  babylon: 'a JPEG',
  deck: 'text',
  maplibre: 'text',
  pixi: 'text',
  'react-three-fiber': 'a JPEG',
  three: 'text',
};

const OUT = join('out', 'browsers');
/** In milliseconds. */
const LONGEST_DELAY = 200;
const LONGEST_RUN = 300_000;

const TAKE_PICTURE = `exactGL.advanceToPicture().then(() => exactGL.picture()).then(({ image, faults }) =>
  ({ ...image, faults, data: btoa(Array.from(image.data, (byte) => String.fromCharCode(byte)).join('')) }))`;

async function pictureIn(engine: Engine, file: string, isDelayed: boolean): Promise<Image> {
  const beforeAnswer = isDelayed ? () => sleep(LONGEST_DELAY * Math.random()) : undefined;
  const served = await servePage(file, undefined, { beforeAnswer });
  const tab = await engine.open(served.url, await browserScript({ clock: true }));
  try {
    const taken = tab.evaluate<{ width: number; height: number; data: string; faults: string[] }>(TAKE_PICTURE);
    const fallback = async (): Promise<never> => {
      throw new Error(`${file} has no picture. It waits for: ${await tab.evaluate('exactGL.waitingFor().join()')}`);
    };
    const { width, height, data, faults } = await pTimeout(taken, { milliseconds: LONGEST_RUN, fallback });
    for (const fault of faults) console.error(`${file}: ${fault}`);
    return { width, height, data: Buffer.from(data, 'base64') };
  } finally {
    await tab.close();
    served.close();
  }
}

function differingPixels(a: Image, b: Image): number {
  if (a.width !== b.width || a.height !== b.height) return Infinity;
  const [first, second] = [a, b].map(({ data }) => new Uint32Array(new Uint8Array(data).buffer));
  return first.reduce((count, pixel, at) => count + Number(pixel !== second[at]), 0);
}

const { values } = parseArgs({
  options: {
    runs: { type: 'string', default: '3' },
    filter: { type: 'string', default: '' },
    browser: { type: 'string' },
  },
});
const runs = Number(values.runs);
const engines = ENGINES.filter((name) => name === (values.browser ?? name));
if (!Number.isInteger(runs) || runs < 1) fail('--runs must be a whole number from 1 up.');
if (engines.length === 0) fail(`--browser must be one of ${ENGINES.join(', ')}.`);

const pages = [];
for (const file of builtExamplePages(values.filter)) {
  const [{ name }, { image }] = [parse(file), await renderPage(file, {})];
  writePng(join(OUT, `${name}.node.png`), image);
  pages.push({ file, name, inNode: image, cells: [name, LEFT_TO_THE_BROWSER[name] ?? ''] });
}

let failed = 0;
mkdirSync(OUT, { recursive: true });
for (const browser of engines) {
  const engine = await startEngine(browser, useBundledFonts(resolve(OUT)));
  try {
    for (const { file, name, inNode, cells } of pages) {
      const first = await pictureIn(engine, file, false);
      writePng(join(OUT, `${name}.${browser}.png`), first);
      let repeats = true;
      for (let run = 1; run < runs; run++)
        repeats &&= differingPixels(first, await pictureIn(engine, file, true)) === 0;
      const count = differingPixels(inNode, first);
      if (!repeats || (count > 0 && LEFT_TO_THE_BROWSER[name] === undefined)) failed++;
      cells.push(`${count}${repeats ? '' : ', and NOT THE SAME in each run'}`);
      console.error(`${name} in ${browser}: ${cells.at(-1)}`);
    }
  } finally {
    await engine.close();
  }
}
console.log(
  table(
    ['page', 'has', ...engines],
    pages.map(({ cells }) => cells),
  ),
);
console.log(`\nThe pictures are in ${OUT}.\n${pages.length * engines.length - failed} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;
