import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf } from '../../fixtures/pages.ts';

const read = (path) => readFileSync(createRequire(import.meta.url).resolve(path));
const MONO = read('@expo-google-fonts/cousine/400Regular/Cousine_400Regular.ttf');
const SANS = read('@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf');
const [WOFF, WOFF2] = ['woff', 'woff2'].map((type) =>
  read(`@fontsource/lobster/files/lobster-latin-400-normal.${type}`),
);

/** In thousandths of an em, as Adobe's metrics of Helvetica, Times and Courier give them. */
const WIDTH = `const width = (family, text = 'r', style = '') => {
  const c = new OffscreenCanvas(1, 1).getContext('2d');
  c.font = style + ' 1000px ' + family;
  return Math.round(c.measureText(text).width);
};`;
const run = (script, { html = '', ...files } = {}) =>
  logOf({
    'index.html': `<meta charset="utf-8">${html}<script type="module">${WIDTH}${script}</script>`,
    'mono.ttf': MONO,
    'sans.ttf': SANS,
    ...files,
  });

test('the bundled fonts stand for the common families, and a serif for any other', async () => {
  const { log, faults } = await run(`
    log(['sans-serif', 'ARIAL', '"Times New Roman"', 'serif', 'monospace', 'Courier', 'DejaVu Sans', 'None, Helvetica']
      .map((family) => width(family, 'a')));
    log(width('Arial', 'r', 'bold'), width('Times', 'a', 'italic'), width('Times', 'a', 'bold italic'));
    log(width('Arial', 'AV') < 2 * 667);`);
  assert.equal(log, [[556, 556, 444, 444, 600, 600, 444, 556], 389, 500, 500, true]);
  assert.equal(faults, []);
});

test('a FontFace of a variable font has the one weight 400, unless it is given a range or auto', async () => {
  const { log } = await run(
    `for (const [name, weight] of [['Plain'], ['Range', '200 700'], ['Auto', 'auto']]) {
      document.fonts.add(await new FontFace(name, 'url(variable.woff2)', { weight }).load());
      log(width(name, 'w', 'bold') > width(name, 'w'));
    }`,
    { 'variable.woff2': read('@fontsource-variable/oswald/files/oswald-latin-wght-normal.woff2') },
  );
  assert.equal(log, [false, true, true]);
});

test('a FontFace counts once it is in the set, and the set tells of its loading', async () => {
  const { log, faults } = await run(`
    const { fonts } = document;
    for (const type of ['loading', 'loadingdone', 'loadingerror'])
      fonts.addEventListener(type, (event) => log(type + ' ' + event.fontfaces.length));
    const face = new FontFace('Own', 'url(mono.ttf) format("truetype")', { weight: '100 900' });
    log(face.status, face.weight, width('Own'), fonts.add(face).has(face), fonts.check('1px Own'));
    const loading = fonts.load('1px Own');
    log(face.status, fonts.status, width('Own'));
    log((await loading)[0] === face, (await fonts.ready) === fonts, fonts.check('1px Own'), width('own'));
    log(fonts.delete(face), width('Own'), fonts.size);`);
  assert.equal(log, [
    ...['unloaded', '100 900', 333, true, false, 'loading', 'loading', 333, 'loading 0', 'loadingdone 1'],
    ...[true, true, true, 600, true, 333, 0],
  ]);
  assert.equal(faults, []);
});

test('@font-face rules count, relative to their sheet, and only the files in use are read', async () => {
  const { log, faults } = await run(
    `log(width('Own', 'r'), width('Own', 'a'), width('Local', 'a'), [...document.fonts].map((face) => face.status));
    document.querySelector('link').remove();
    log(width('Own', 'a'), document.fonts.size);`,
    {
      html: '<link rel="stylesheet" href="css/fonts.css">',
      'css/fonts.css': `\ufeff@font-face { font-family: Own; src: url(old.eot?#iefix) format('embedded-opentype'), url('../sans.ttf') }\r
        @font-face { font-family: "Own"; src: local(Own), url(../mono.ttf); unicode-range: U+70-7A }\r
        @font-face { font-family: Own; src: url(absent.ttf); font-weight: bold }\r
        @font-face { font-family: Local; src: local("Arial"); size-adjust: 50% }`,
    },
  );
  assert.equal(log, [600, 556, 278, ['loaded', 'loaded', 'unloaded', 'loaded'], 444, 0]);
  assert.equal(faults, []);
});

test("the document's own text loads its font by the time that the set is ready", async () => {
  const { log } = await run(`await document.fonts.ready; log(document.fonts.check('1px Own'))`, {
    html: '<style>@font-face { font-family: Own; src: url(mono.ttf) }</style><p style="font-family: Own">Text</p>',
  });
  assert.equal(log, [true]);
});

test('weights and styles are matched in the order that CSS gives', async () => {
  const { log } = await run(`
    const pick = async (wanted, name, ...values) => {
      document.fonts.clear();
      for (const value of values) document.fonts.add(new FontFace('F', 'url(mono.ttf)', { [name]: value }));
      log((await document.fonts.load(wanted + ' 1px F'))[0][name]);
    };
    await pick(400, 'weight', '500', '399', '600');
    await pick(450, 'weight', '100', '501');
    await pick(300, 'weight', '100', '301');
    await pick(600, 'weight', '900', '599');
    await pick(600, 'weight', '550 650', '700');
    await pick('italic', 'style', 'oblique 5deg', 'normal');
    await pick('condensed', 'stretch', '50%', 'normal');`);
  assert.equal(log, ['500', '100', '100', '900', '550 650', 'oblique 5deg', '50%']);
});

test('WOFF and WOFF2 files of one font draw the same, also in a worker', async () => {
  const draw = `async function draw(fonts, file) {
    fonts.add(new FontFace(file.replace('.', ''), await (await fetch(file)).arrayBuffer()));
    const c = new OffscreenCanvas(60, 20).getContext('2d');
    c.font = '16px ' + file.replace('.', '');
    c.fillText('office', 0, 15);
    return c.getImageData(0, 0, 60, 20).data.join();
  }`;
  const { log, faults } = await run(
    `${draw}
    const [first, other] = [await draw(document.fonts, 'a.woff'), await draw(document.fonts, 'mono.ttf')];
    new Worker('worker.js').onmessage = ({ data }) => log(data === first, other === first);`,
    { 'a.woff': WOFF, 'a.woff2': WOFF2, 'worker.js': `${draw} draw(fonts, 'a.woff2').then(postMessage)` },
  );
  assert.equal(log, [true, false]);
  assert.equal(faults, []);
});

test('a font that is missing or damaged is a fault with its URL', async () => {
  const files = {
    'page.ttf': '<!doctype html>',
    'short.ttf': MONO.subarray(0, 5000),
    'short.woff': WOFF.subarray(0, 5000),
    'changed.woff2': Buffer.from(WOFF2).fill(255, 200, 400),
  };
  const names = ['absent.ttf', ...Object.keys(files)];
  const { log, faults } = await run(
    `for (const name of ${JSON.stringify(names)}) await new FontFace('F', 'url(' + name + ')').load().catch((e) => log(e.name));
    await new FontFace('F', 'mono.ttf').load().catch((error) => log(error.name));
    log(new FontFace('Bytes', new Uint8Array(9)).status);`,
    files,
  );
  assert.equal(log, [...names.map(() => 'NetworkError'), 'SyntaxError', 'error']);
  [...names.map((name) => `http://localhost/${name}`), '"Bytes"'].forEach((name, at) => assert.match(faults[at], name));
});

test.run();
