import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { SceneError } from '../errors.ts';
import { formatRecording, parseRecording } from './format.ts';

const text = readFileSync(new URL('../fixtures/version-1.jsonl', import.meta.url), 'utf8').replaceAll('\r', '');
const read = (contents: string) => parseRecording(contents, 'a.jsonl');

test('the version 1 fixture opens, and is written back as it was', () => {
  const recording = read(text);
  assert.is(recording.calls.length, 27);
  assert.equal([...recording.data.values()], [Uint8Array.of(10, 20, 30, 255)]);
  assert.is(formatRecording(recording), text);
});

test('a byte-order mark, CRLF and blank lines change nothing', () => {
  assert.equal(read(`\ufeff\r\n${text.replaceAll('\n', '\r\n \r\n')}`), read(text));
  assert.equal(read(`\ufeff${text.trimEnd()}`), read(text));
});

test('a recording that ends with the size of its destroyed context opens without that line', () => {
  const stored = text.replace('{"end":true,"calls":27}', '{"call":"resize","args":[0,0]}\n{"end":true,"calls":28}');
  assert.is.not(stored, text);
  assert.equal(read(stored), read(text));
});

const REFUSALS: [string, string, RegExp][] = [
  ['an empty file', '\n', /:1: the file is empty/],
  ['another kind of file', '{"name":"x"}', /:1: this is not a recording/],
  ['UTF-16', Buffer.from(text, 'utf16le').toString(), /:1: .*not UTF-8/],
  ['a newer version', text.replace('"version":1', '"version":3'), /:1: the format is version 3.*Update/],
  ['a huge drawing buffer', text.replace('[4,4]', '[4,16385]'), /:1: size\.1: .*16384/],
  ['a missing end line', text.replace(/{"end.*/, ''), /:29: the file is cut off/],
  ['half a line', text.slice(0, -5), /:30: the file is cut off/],
  ['a lost line', text.replace(/.*clearColor.*\n/, ''), /:29: the end line counts 27 calls, but there are 26/],
  ['a broken line', text.replace('"viewport",', '"viewport"'), /:3: the line is damaged/],
  ['changed data', text.replace('ChQe', 'ChQf'), /:19: the data is damaged/],
  ['missing data', text.replace(/.*base64.*\n/, ''), /:19: no earlier line holds the data/],
  ['an image of the wrong size', text.replace('[1,1]', '[2,1]'), /:20: 4 bytes do not make this image/],
  [
    'an unknown handle',
    text.replace('"returns":"@buffer1"', '"returns":"@b"'),
    /:22: no earlier call returns @buffer1/,
  ],
  ['an unknown method', text.replace('"viewport"', '"constructor"'), /:3: call: is not a WebGL method/],
  ['a huge array', text.replace('"zeros":32', `"zeros":${2 ** 28 + 1}`), /:23: args\.1/],
  ['two recordings', text + text, /:31: there is more after the end line/],
  ['a huge file', ' '.repeat(2 ** 28 + 1), /may take 256 MiB/],
];
for (const [what, contents, message] of REFUSALS) {
  test(`refuses ${what}`, () => {
    assert.throws(
      () => read(contents),
      (error: Error) =>
        error instanceof SceneError && error.message.startsWith('a.jsonl') && message.test(error.message),
    );
  });
}

test('refuses a file that is cut anywhere', () => {
  const cut = fc.nat(text.trimEnd().length - 1);
  const isRefused = (length: number) => assert.throws(() => read(text.slice(0, length)), /^a\.jsonl:\d+: /);
  fc.assert(fc.property(cut, isRefused), { seed: 1 });
});

test.run();
