// Holds every box of realistic pages, and of seeded random ones, to Chromium's.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Random, times } from '../../../conformance/suites/kit/random.ts';
import { launchChromium } from '../../../reference/chromium/browser.ts';
import { useBundledFonts } from '../../../reference/chromium/fonts.ts';
import { withPage } from '../../fixtures/pages.ts';
import { REALISTIC_PAGES } from './fixtures/realistic-pages.ts';
import { SCRIPTED_PAGES } from './fixtures/scripted-pages.ts';

const PAGES_A_KIND = Number(process.env.LAYOUT_PAGES ?? 100);
/** The two round to 64ths of a pixel at slightly different steps. */
const TOLERANCE = 0.1;

const READ_BOXES = `JSON.stringify([...document.querySelectorAll('html, body, body :not(script, style, br, option)')].map((element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [element.localName, x, y, width, height];
}))`;

let browser, tab, folder;

test.before(async () => {
  // Chromium gets our fonts in place of the machine's.
  folder = mkdtempSync(join(tmpdir(), 'exact-gl-fonts-'));
  browser = await launchChromium(useBundledFonts(folder));
  tab = await browser.newPage({ viewport: { width: 800, height: 600 } });
});

test.after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Says which is the first box that differs, by preference in its size. */
function difference(ours, theirs) {
  const [actual, expected] = [ours, theirs].map((text) => JSON.parse(text));
  const differsIn = (keys) =>
    expected.findLastIndex((box, at) => keys.some((key) => !(Math.abs(box[key] - actual[at][key]) <= TOLERANCE)));
  const at = [[3], [4], [1, 2]].map(differsIn).find((index) => index >= 0);
  return at === undefined
    ? undefined
    : `element ${at} is ${actual[at].join(' ')}, and in Chromium ${expected[at].join(' ')}`;
}

for (const { name, html, size } of REALISTIC_PAGES) {
  test(name, async () => {
    await tab.goto('about:blank');
    await tab.setContent(html);
    const ours = await withPage(html, ({ window }) => window.eval(READ_BOXES));
    assert.is(difference(ours, await tab.evaluate(READ_BOXES)), undefined);
    assert.equal(await tab.$eval('canvas', (canvas) => [canvas.clientWidth, canvas.clientHeight]), size);
  });
}

for (const { name, html, log } of SCRIPTED_PAGES) {
  test(name, async () => {
    await tab.goto('about:blank');
    await tab.evaluate('window.logged = []; window.log = (...values) => logged.push(...values)');
    await tab.setContent(html);
    await tab.waitForFunction((count) => logged.length >= count, log.length);
    assert.equal(JSON.parse(await tab.evaluate('JSON.stringify(logged)')), log);
  });
}

const SIZES = ['40px', '130px', '333px', '25%', '50%', '100%', '30vh', 'calc(60% - 1em)'];
const SPACES = ['0', '5px', '12px 3px', '1em', '2%'];
const ALIGNMENTS = ['center', 'start', 'end', 'stretch'];
/** For each property: how likely it is on a box, and its values. */
const COMMON = {
  width: [0.4, SIZES],
  height: [0.4, SIZES],
  'min-width': [0.07, ['0', ...SIZES]],
  'min-height': [0.1, ['0', ...SIZES]],
  'max-width': [0.12, SIZES],
  'max-height': [0.08, SIZES],
  margin: [0.25, [...SPACES, 'auto', '0 auto', '-4px']],
  padding: [0.2, SPACES],
  border: [0.1, ['1px solid', '3px solid']],
  'box-sizing': [0.3, ['border-box']],
  overflow: [0.1, ['hidden', 'auto']],
};
const FLEX = {
  display: [0.6, ['flex', 'flex', 'block']],
  'flex-direction': [0.5, ['column', 'column', 'row-reverse']],
  'flex-wrap': [0.1, ['wrap']],
  flex: [0.5, ['1', '2', 'none', 'auto', '0 0 100px', '1 1 30%']],
  gap: [0.2, ['10px', '4px 8px']],
  'align-items': [0.25, ALIGNMENTS],
  'align-self': [0.1, ALIGNMENTS],
  'justify-content': [0.25, ['center', 'flex-end', 'space-between', 'space-around']],
};
const TRACKS = [
  '1fr',
  '1fr 2fr',
  '100px 1fr',
  'auto 1fr',
  'auto auto',
  'minmax(0, 1fr) 30%',
  'repeat(2, minmax(50px, auto))',
];
const KINDS = {
  blocks: { display: [0.3, ['block', 'block', 'flow-root']] },
  lines: {
    display: [0.5, ['inline-block', 'inline-block', 'block']],
    'vertical-align': [0.2, ['top', 'middle', 'bottom']],
    'line-height': [0.2, ['1.5', '0', '30px']],
    font: [0.3, ['bold 20px Arial', '13px monospace', '1.1em/1.2 serif']],
    'text-align': [0.2, ['center', 'right']],
  },
  positions: {
    position: [0.6, ['absolute', 'absolute', 'relative', 'fixed']],
    inset: [0.6, ['0', '10px 5%', '20px auto auto 10%', 'auto 0 0 auto', '0 auto']],
    transform: [0.1, ['translate(-50%, 3px)', 'scale(0.5)', 'rotate(30deg)']],
  },
  ratios: { display: [0.3, ['block']], 'aspect-ratio': [0.4, ['1', '16 / 9']] },
  flex: FLEX,

  floats: { float: [0.4, ['left', 'left', 'right']], clear: [0.15, ['both', 'left']], display: [0.5, ['block']] },
  grid: {
    display: [0.6, ['grid', 'grid', 'block']],
    'grid-template-columns': [0.7, TRACKS],
    'grid-template-rows': [0.4, TRACKS],
    'grid-column': [0.15, ['span 2', '1 / -1', '2']],
    gap: FLEX.gap,
    'place-items': [0.2, ALIGNMENTS],
    'place-content': [0.1, ['center', 'space-between']],
  },
};

function randomBody(random, properties, depth = 0) {
  const elements = times(random.integer(1, depth === 0 ? 2 : 3), () => {
    const chosen = Object.entries(properties).filter(([, [chance]]) => random.chance(chance));
    const style = chosen.map(([name, [, values]]) => `${name}:${random.pick(values)}`).join(';');
    if (depth > 0 && random.chance(0.4))
      return `<canvas ${random.pick(['', 'width=64 height=64'])} style="${style}"></canvas>`;
    const isLeaf = depth === 2 || (depth === 1 && random.chance(0.5));
    return `<div style="${style}">${isLeaf ? random.pick(['', 'fps', 'drag to turn the model']) : randomBody(random, properties, depth + 1)}</div>`;
  });
  return elements.join(random.pick(['', ' ']));
}

for (const [kind, properties] of Object.entries(KINDS)) {
  for (const doctype of kind === 'blocks' ? ['<!doctype html>', ''] : ['<!doctype html>']) {
    test(`random ${kind}${doctype === '' ? ' in quirks mode' : ''}`, async () => {
      await tab.setContent(`${doctype}<body>`);
      const differences = await withPage(`${doctype}<body>`, async ({ window }) => {
        const found = [];
        for (let seed = 0; seed < PAGES_A_KIND; seed++) {
          const body = randomBody(new Random(seed), { ...COMMON, ...properties });
          const script = `document.body.innerHTML = ${JSON.stringify(body)}; ${READ_BOXES}`;
          const message = difference(window.eval(script), await tab.evaluate(script));
          if (message !== undefined) found.push(`Seed ${seed}: ${message}. ${body}`);
        }
        return found;
      });
      assert.ok(differences.length === 0, differences.join('\n'));
    });
  }
}

test('random changes by a script', async () => {
  const sheet = `.a { width: 50% } .a + * { margin-top: 9px } .b > * { height: 30px } .c { position: absolute; top: 0 } .b .c { left: 10% }
    :has(> .d) { padding: 4px } div > :last-child { border: 1px solid } div:empty { height: 7px } [title] ~ canvas { display: block }`;
  const html = `<!doctype html><style>${sheet}</style><body>${randomBody(new Random(1), {})}`;
  await tab.setContent(html);
  await withPage(html, async ({ window }) => {
    const random = new Random(2);
    for (let step = 0; step < 3 * PAGES_A_KIND; step++) {
      const change = random.pick([
        ...times(3, () => `one.classList.toggle('${random.pick([...'abcd'])}')`),
        `one.toggleAttribute('title')`,
        `one.style.height = '${random.pick(['', '20px'])}'`,
        `one.append(document.createElement('${random.pick(['div', 'canvas'])}'))`,
        `if (!one.firstElementChild) one.textContent = '${random.pick(['', '7', '1234'])}'`,
        `if (one.firstChild?.data) one.firstChild.data += '0'`,
        'if (!one.contains(other)) other.before(one)',
        'if (all.length > 12) one.remove()',
      ]);
      const [one, other] = times(2, () => `all[${random.integer(0, 99)} % all.length]`);
      // Measuring one element at a time leaves the most that could be stale.
      const read = step % 10 === 9 ? READ_BOXES : 'JSON.stringify([[0, other.offsetLeft, 0, other.clientWidth, 0]])';
      const script = `{ const all = document.body.querySelectorAll('*'), one = ${one}, other = ${other}; ${change}; ${read} }`;
      assert.is(difference(window.eval(script), await tab.evaluate(script)), undefined, `step ${step}: ${change}`);
    }
  });
});

test.run();
