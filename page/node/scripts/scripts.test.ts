import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf } from '../../fixtures/pages.ts';

const MAIN = '<script type="module" src="main.js"></script>';
const modules = (files) => logOf({ 'index.html': MAIN, ...files });

test('scripts and load events come in the order that HTML gives', async () => {
  const { log, faults } = await logOf({
    'index.html': `<script type="module">log('module ' + document.readyState)</script>
      <script defer src="defer.js"></script>
      <script>
        log(document.readyState, !document.getElementById('later'), document.currentScript.text.length > 0);
        Promise.resolve().then(() => log('microtask'));
        setTimeout(() => log('timer'));
        document.addEventListener('DOMContentLoaded', () => log('ready'));
      </script>
      <script src="blocking.js"></script>
      <script language="x-shader/x-vertex">log('never')</script>
      <script nomodule>log('never')</script>
      <script type="x-shader/x-vertex" id="later">void main() {}</script>
      <body onload="log('load ' + later.text)"><noscript><img src="absent.png"></noscript>`,
    'defer.js': "log('defer')",
    'blocking.js': "log('blocking ' + document.currentScript.src)",
  });
  const start = ['loading', true, true, 'microtask', 'blocking http://localhost/blocking.js'];
  assert.equal(log, [...start, 'module interactive', 'defer', 'ready', 'load void main() {}', 'timer']);
  assert.equal(faults, []);
});

test('scripts that a script adds run, and those of innerHTML do not', async () => {
  const { log } = await logOf({
    'index.html': `<body><p @click="a" :b="c"></p><script>
      const add = (properties) => document.head.append(Object.assign(document.createElement('script'), properties));
      add({ src: 'chunk.js', onload: () => log('loaded') });
      add({ text: 'log("inline")' });
      document.querySelector('p').innerHTML = '<script>log("never")<\\/script>';
      document.write('<b id="written"></b><script>log("written")<\\/script>');
      log(written.tagName, document.querySelector('p').getAttribute('@click'));
      onload = () => log('window');
    </script>`,
    'chunk.js': "log('chunk')",
  });
  assert.equal(log, ['inline', 'written', 'B', 'a', 'chunk', 'loaded', 'window']);
});

test('imports are live, under every kind of assignment', async () => {
  const { log, faults } = await modules({
    'main.js': `import { n, up, late, init, f } from './a.js'; import * as a from './a.js'
      log(n); up(); log(n, a.n, late); init(); log(late, n, f())`,
    'a.js': `export let n = 0
      export function f() { return 'old' }
      var l; export { l as late }
      export const up = () => n++
      export function init() { { let n; n = 5 } [l = 2, n] = [, n += 10]; f = () => 'new' }`,
  });
  assert.equal([log, faults], [[0, 1, 1, null, 2, 11, 'new'], []]);
});

test('every form of export arrives', async () => {
  const { log, faults } = await modules({
    'main.js': `import one, { two as second, all, three, 'a b' as spaced } from './a.js';
      import four from './b.js'; import Five from './c.js'; import data from './d.json' with { type: 'json' };
      import * as a from './a.js'; import './e.js';
      log(one, second, all.three, three, spaced, four(), new Five().n, data.n, Object.keys(a), this);`,
    'a.js': `#!/usr/bin/env node
      export default (1)
      export const [two, { spaced }] = [2, { spaced: 'x' }]; export { spaced as 'a b' };
      export * from './b.js'; export * as all from './b.js';`,
    'b.js': 'export default function () { return 4 } export let three = 3',
    'c.js': 'export default class { n = 5 }\n[0].map(String)',
    'd.json': '\uFEFF{ "n": 6 }',
    'e.js': 'export {}',
  });
  assert.equal(
    [log, faults],
    [[1, 2, 3, 3, 'x', 4, 5, 6, ['a b', 'all', 'default', 'spaced', 'three', 'two'], null], []],
  );
});

test('a cycle sees functions before they run, and variables as soon as they are set', async () => {
  const { log } = await modules({
    'main.js': `import { read } from './b.js'; export function early() { return 'hoisted' }
      export const first = 1, second = read(); log(second);`,
    'b.js': `import { early, first } from './main.js'; log(early()); export const read = () => first + 1;`,
  });
  assert.equal(log, ['hoisted', 2]);
});

test('a module waits for the awaits of its imports, and its siblings do not', async () => {
  const { log } = await logOf(
    {
      'index.html': `${MAIN}<script>onload = () => log('load')</script>`,
      'main.js': `import { value } from './slow.js'; import './quick.js'; log(value)`,
      'slow.js': `export const value = await (new Promise((resolve) => setTimeout(resolve, 20, 'slow')))`,
      'quick.js': `log('quick')`,
    },
    20,
  );
  assert.equal(log, ['quick', 'load', 'slow']);
});

test('import maps, import() and import.meta resolve as in a browser', async () => {
  const map = { imports: { lib: './lib/one.js', 'lib/': './lib/' }, scopes: { './lib/': { lib: './lib/two.js' } } };
  const { log, faults } = await logOf({
    'index.html': `<script type="importmap">${JSON.stringify(map)}</script>
      <script type="module">import { url } from 'lib'; log(url, import.meta.resolve('lib/x.js'))</script>
      <script src="lib/classic.js"></script>`,
    'lib/one.js': `export { url } from 'lib'`,
    'lib/two.js': `export const url = import.meta.url; log('once')`,
    'lib/classic.js': `import('./two.js').then((two) => log(two.url + " import('x')"))`,
  });
  const two = 'http://localhost/lib/two.js';
  assert.equal([log, faults], [['once', two, 'http://localhost/lib/x.js', `${two} import('x')`], []]);
});

const FAULTS = [
  ['\n\n<script>\nnull.x</script>', {}, /^Uncaught TypeError: .*index\.html:4:6$/],
  ['\r\n<script type="module">\r\n\r\n  let = ;</script>', {}, /did not run. SyntaxError: .*index\.html:4:/],
  ['<script src="a.js"></script>', { 'a.js': '\nvar 1;' }, /SyntaxError: .*\/a\.js:2:5$/],
  [MAIN, { 'main.js': 'import {\n a } from "./a.js";\nthrow new Error(a)', 'a.js': 'export var a=1' }, /main\.js:3:7$/],
  [MAIN, { 'main.js': '\nimport { b } from "./a.js"', 'a.js': 'export var a' }, /no export named "b".*main\.js:2:1$/],
  [MAIN, { 'main.js': 'import "three"' }, /"three" is no URL.*Build the site first.*main\.js:1:1$/],
  [MAIN, { 'main.js': 'import "./a.css"', 'a.css': '' }, /a\.css is not JavaScript/],
  [MAIN, { 'main.js': '\nimport("./absent.js")' }, /absent\.js.* is missing/],
  [MAIN, {}, /main\.js is missing/],
  ['<script>(async () => { await 0;\nthrow new Error("late") })()</script>', {}, /promise\) Error: late.*html:2:7$/],
  ['<script type="importmap">{</script>', {}, /import map at .*index\.html:1 cannot be used/],
  ['<script>\neval("null.x")</script>', {}, /, at http:\/\/localhost\/index\.html:2:1$/],
  ['<script>location.href = "other.html"</script>', {}, /another page/],
];

for (const [html, files, message] of FAULTS) {
  test(`a fault says what and where: ${message}`, async () => {
    assert.match((await logOf({ 'index.html': html, ...files })).faults[0], message);
  });
}

test('an error that the page handles is no fault', async () => {
  const { log, faults } = await logOf(`<script>
    onerror = (message, url, line) => (log(line), true);
    onunhandledrejection = (event) => (log(event.reason), event.preventDefault());
    Promise.reject('no'); null.x</script>`);
  assert.equal([log, faults], [[4, 'no'], []]);
});

test('the language has what browsers have, on every version of Node', async () => {
  const { log } = await logOf(`<script>
    const buffer = new ArrayBuffer(2);
    log(typeof Promise.withResolvers().resolve, Object.groupBy([1, 2], (n) => n % 2), [...new Set([1]).union(new Set([2]))]);
    log([1, 2].values().map((n) => 2 * n).toArray(), buffer.transfer(3).byteLength, buffer.detached)</script>`);
  assert.equal(log, ['function', { 0: [2], 1: [1] }, [1, 2], [2, 4], 3, true]);
});

test.run();
