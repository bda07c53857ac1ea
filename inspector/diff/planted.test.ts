// Plants one random change in the recording of a library example, and expects diff to put it first. Another change goes with
// it, which reaches no pixel. `npm run planted` is the longer run.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Random } from '../../conformance/suites/kit/random.ts';
import createContext from '../../rasterizer/index.ts';
import { loadScene } from '../../scene/loading/load.ts';
import { isDraw } from '../../scene/recording/methods.ts';
import { record } from '../../scene/recording/record.ts';
import { textOf } from '../../scene/recording/values.ts';
import { libraryExamples } from '../fixtures/scenes.mjs';
import { differenceOf } from './diff.ts';

const IS_LONG = process.argv.includes('--long');
const COUNT = IS_LONG ? 100 : 12;

const withArgument = (recording, at, index, value) => ({
  ...recording,
  calls: recording.calls.with(at, { ...recording.calls[at], args: recording.calls[at].args.with(index, value) }),
});

/** Changes a run of the bytes of an argument that is an array or a picture. Null if it is neither. */
function withOtherData(recording, at, index, change) {
  const value = recording.calls[at].args[index];
  const field = Object.keys(value ?? {}).find((key) => recording.data.has(value[key]));
  if (field === undefined) return null;
  const bytes = recording.data.get(value[field]).slice();
  change(bytes, value);
  return {
    ...withArgument(recording, at, index, { ...value, [field]: 'planted' }),
    data: new Map([...recording.data, ['planted', bytes]]),
  };
}

const STATES = {
  frontFace: (name) => (name === 'CW' ? 'CCW' : 'CW'),
  cullFace: (name) => (name === 'BACK' ? 'FRONT' : 'BACK'),
  depthFunc: (name) => (name === 'GREATER' ? 'LESS' : 'GREATER'),
  depthMask: (flag) => !flag,
  blendFuncSeparate: (name) => (name === 'DST_COLOR' ? 'ONE' : 'DST_COLOR'),
  clearColor: (red) => (red > 0.5 ? 0 : 1),
  viewport: (x) => x + 3,
};

const drawsBefore = ({ calls }, at) => calls.slice(0, at).filter(({ call }) => isDraw(call)).length;

/** By kind: the calls that it suits, and how it is planted in one. That gives the recording and a test of a change, or null. */
const PLANTS = {
  uniform: [
    /^uniform(Matrix)?\dfv?$/,
    (recording, at, random) => {
      const { args } = recording.calls[at];
      const named = recording.calls.find(({ returns }) => returns === args[0] && returns !== null);
      if (named === undefined) return null;
      const alter = (value) => 0.7 * value + 0.2;
      const alterOne = (values) =>
        values.with(...[random.integer(0, values.length - 1)].flatMap((i) => [i, alter(values[i])]));
      const last = args.at(-1);
      const list = Object.keys(last ?? {}).find((key) => Array.isArray(last[key]));
      const index = args.length - 1;
      const planted =
        typeof last === 'number'
          ? withArgument(recording, at, index, alter(last))
          : Array.isArray(last)
            ? withArgument(recording, at, index, alterOne(last))
            : list !== undefined
              ? withArgument(recording, at, index, { ...last, [list]: alterOne(last[list]) })
              : withOtherData(recording, at, index, (bytes) =>
                  new Float32Array(bytes.buffer).set(alterOne([...new Float32Array(bytes.buffer)])),
                );
      const root = (name) => name.replace(/\[\d+\]$/, '');
      return planted && [planted, ({ kind, name }) => kind === 'uniform' && root(name) === root(textOf(named.args[1]))];
    },
  ],
  state: [
    new RegExp(`^(${Object.keys(STATES).join('|')})$`),
    (recording, at) => {
      const { call, args } = recording.calls[at];
      return [
        withArgument(recording, at, 0, STATES[call](args[0])),
        ({ kind, name }) => kind === 'state' && call.startsWith(name),
      ];
    },
  ],
  shader: [
    /^shaderSource$/,
    (recording, at, random) => {
      const source = textOf(recording.calls[at].args[1]);
      const numbers = [...source.matchAll(/(?<![\w.])\d+\.\d+(?![\w.])/g)];
      if (numbers.length === 0) return null;
      const { index, 0: digits } = random.pick(numbers);
      const text = `${source.slice(0, index)}${(0.5 * digits + 0.3).toFixed(3)}${source.slice(index + digits.length)}`;
      const place = `line ${source.slice(0, index).split('\n').length}`;
      return [withArgument(recording, at, 1, { text }), (change) => change.kind === 'shader' && change.place === place];
    },
  ],
  buffer: [
    /^bufferData$/,
    (recording, at, random) => {
      if (recording.calls[at].args[0] !== 'ARRAY_BUFFER') return null;
      const planted = withOtherData(recording, at, 1, (bytes) => {
        const start = 4 * random.integer(0, bytes.length >> 3);
        bytes.fill(0, start, start + 4 * Math.ceil(bytes.length / 40));
      });
      return planted && [planted, ({ kind }) => kind === 'buffer'];
    },
  ],
  texture: [
    /^tex(Sub)?Image2D$/,
    (recording, at, random) => {
      const index = recording.calls[at].args.findLastIndex((value) => typeof value === 'object');
      const planted = withOtherData(recording, at, index, (bytes) =>
        bytes.fill(48, random.integer(0, bytes.length >> 1), 0.75 * bytes.length),
      );
      return planted && [planted, ({ kind }) => kind === 'texture'];
    },
  ],
  draw: [
    /^draw(Arrays|Elements)/,
    (recording, at) => [
      { ...recording, calls: recording.calls.toSpliced(at, 1) },
      ({ name, draw }) => name === 'removed' && draw === drawsBefore(recording, at),
    ],
  ],
};

/** Before all else, a clear of a pixel outside the picture. */
function withDecoy(recording, red) {
  const call = (name, ...args) => ({ call: name, args });
  const [width, height] = recording.size;
  const decoy = [
    call('enable', 'SCISSOR_TEST'),
    call('scissor', width, 0, 1, 1),
    call('clearColor', red, 0, 0, 0),
    call('clear', 0x4000),
  ];
  const undo = [call('disable', 'SCISSOR_TEST'), call('scissor', 0, 0, width, height), call('clearColor', 0, 0, 0, 0)];
  return { ...recording, calls: [...decoy, ...undo, ...recording.calls] };
}

test(`diff puts the planted change first in at least 95% of ${COUNT} that change a picture`, async () => {
  const recordings = new Map();
  const kinds = Object.keys(PLANTS);
  const misses = [];
  for (let seed = 1, done = 0; done < COUNT; seed++) {
    const random = new Random(seed);
    const name = random.pick([...libraryExamples.keys()]);
    if (!recordings.has(name))
      recordings.set(name, (await record(await loadScene(libraryExamples.get(name)), createContext)).recording);
    const recording = recordings.get(name);
    const kind = kinds[done % kinds.length];
    const [suits, plant] = PLANTS[kind];
    const places = [...recording.calls.keys()].filter((at) => suits.test(recording.calls[at].call));
    const [planted, isPlanted] = (places.length > 0 && plant(recording, random.pick(places), random)) || [];
    if (planted === undefined) continue;
    const { pixels, changes } = differenceOf(withDecoy(recording, 0), withDecoy(planted, 1));
    if (pixels === 0) continue;
    done++;
    if (!isPlanted(changes[0]) || changes[0].pixels === 0)
      misses.push(`seed ${seed}, a ${kind} of ${name}: ${JSON.stringify(changes.slice(0, 2))}`);
  }
  if (IS_LONG) console.log([...misses, `${COUNT - misses.length} of ${COUNT} come first`].join('\n'));
  assert.ok(misses.length <= 0.05 * COUNT, misses.join('\n'));
});

test.run();
