import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../../../rasterizer/index.ts';
import { record } from '../../../../scene/recording/record.ts';
import { hashOfFrame } from '../frame-hash.ts';
import { notFiniteScenes } from './index.ts';

const plain = notFiniteScenes([0x7fc00000, 0x7fc00000, 0x7fc00000]);
const varied = notFiniteScenes([0xffc00000, 0x7f812345, 0xfffedcba]);

plain.forEach((scene, at) => {
  test(`the sign and payload of a NaN change no byte of ${scene.name}`, async () => {
    const { frame } = await record(scene, createContext);
    assert.equal(
      frame.observations.filter(({ kind }) => kind === 'error'),
      [],
    );
    assert.ok(frame.draws.some(({ samples }) => samples > 0) || scene.name.includes('feedback'), 'nothing was drawn');
    assert.is(hashOfFrame((await record(varied[at], createContext)).frame), hashOfFrame(frame));
  });
});

test.run();
