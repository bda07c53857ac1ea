// Version 2 of the format, which holds a captured frame.
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { SceneError } from '../errors.ts';
import { render } from '../render.ts';
import { formatRecording, parseRecording } from './format.ts';
import { sceneOf } from './replay.ts';

const text = readFileSync(new URL('../fixtures/version-2.jsonl', import.meta.url), 'utf8').replaceAll('\r', '');
const edited = text.replace(/,"check":"\w+"/, '');
const read = (contents: string) => parseRecording(contents, 'a.jsonl');
const draw = (contents: string) => render(sceneOf(read(contents)), createContext);

test('the version 2 fixture opens, and draws on what its start left', async () => {
  // It starts with one colour, a depth of a half and a stencil of 3, and draws a texture on its left half.
  const { color, depth, stencil } = await draw(text);
  assert.equal([...color.subarray(4, 12)], [200, 100, 50, 255, 10, 20, 30, 255]);
  assert.equal([depth[1], depth[2], stencil[1], stencil[2]], [0x400000, 0x800000, 4, 3]);
  assert.equal(read(formatRecording(read(text))), read(text));
});

test('a byte-order mark, CRLF, blank lines and spaces change nothing', () => {
  const saved = `\ufeff\r\n${text.replaceAll('\n', '\r\n \r\n').replaceAll('"args":', ' "args": ')}`;
  assert.equal(read(saved), read(text));
});

const BOMB = deflateRawSync(new Uint8Array(1 << 24)).toString('base64');
const huge = (digit) => `{"data":"${digit.repeat(32)}","bytes":${2 ** 29},"deflate":"${BOMB}"}\n`;
const [header] = text.split('\n');

const REFUSALS: [string, string, RegExp][] = [
  ['a changed number', text.replace('[0,0,2,4]', '[0,0,3,4]'), /do not match the "check".*take "check" out/],
  ['a changed header', text.replace('"alpha":true', '"alpha":false'), /do not match the "check"/],
  ['an impossible limit', text.replace('"1023"', '"NaN"'), /:1: attributes\.maxPointSize: is not a limit/],
  ['a lost start line', text.replace(/.*"start":"viewport".*\n/, ''), /counts \d+ start lines, but there are/],
  [
    'data that inflates to more',
    text.replace(/"deflate":"[^"]+"/, `"deflate":"${BOMB}"`),
    /inflates to more than its 1024/,
  ],
  ['data that inflates to less', text.replace('"bytes":1024', '"bytes":2048'), /inflates to 1024 bytes, not 2048/],
  ['data that is not deflated', text.replace(/"deflate":"[^"]+"/, '"deflate":"////"'), /does not inflate/],
  [
    'other data',
    text.replace(/"deflate":"[^"]+"/, `"deflate":"${deflateRawSync(new Uint8Array(1024)).toString('base64')}"`),
    /does not match its hash/,
  ],
  ['a huge declared size', text.replace('"bytes":1024', `"bytes":${2 ** 40}`), /may hold 1024 MiB of data/],
  ['too much data in all', text.replace('\n', `\n${huge('1')}${huge('2')}${huge('3')}`), /:4: .*may hold 1024 MiB/],
  ['a huge image', edited.replace('"writeColor","args":[4', '"writeColor","args":[99999'), /args\.0: .*16384/],
  ['a draw in the start', edited.replace('"call":"drawArrays"', '"start":"drawArrays"'), /a start line cannot/],
  [
    'a write in the frame',
    edited.replace('"start":"writeColor"', '"call":"writeColor"'),
    /call: is not a WebGL method/,
  ],
  ['a start in version 1', text.replace(header, header.replace('"version":2', '"version":1')), /:2: /],
];
for (const [what, contents, message] of REFUSALS) {
  test(`refuses ${what}`, () => {
    assert.is.not(contents, text);
    assert.throws(
      () => read(contents),
      (error: Error) =>
        error instanceof SceneError && /^a\.jsonl:\d+: /.test(error.message) && message.test(error.message),
    );
  });
}

test('refuses a file that is cut anywhere, or has any character changed', () => {
  const isRefused = (at: number) => {
    assert.throws(() => read(text.slice(0, at)), /^a\.jsonl:\d+: /);
    assert.throws(
      () => read(text.slice(0, at) + (text[at] === 'A' ? 'g' : 'A') + text.slice(at + 1)),
      /^a\.jsonl:\d+: /,
    );
  };
  fc.assert(fc.property(fc.nat(text.trimEnd().length - 1), isRefused), { seed: 1 });
});

test('a start that does not fit the context is refused when it is restored', async () => {
  for (const [from, to, message] of [
    ['"writeColor","args":[4,4', '"writeColor","args":[8,2', /at writeColor: the color buffer is not 8x2/],
    ['"writeDepth","args":[4,4,1,24', '"writeDepth","args":[4,4,1,16', /at writeDepth: .*no depth of 16 bits/],
    ['"RGBA",16,16', '"RGBA",16384,16384', /at texImage2D: it raised INVALID_OPERATION/],
  ]) {
    assert.match(await draw(edited.replace(from, to)).then(assert.unreachable, (error) => error.message), message);
  }
});

test.run();
