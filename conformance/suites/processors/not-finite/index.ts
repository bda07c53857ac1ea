// Scenes that feed NaNs, infinities and zero vectors to every stage, and read back the bits that come out. WebGL leaves
// most of those open, so they are compared between processors and not with a reference.
import { defineScene, type Scene } from '../../../../scene/scene.ts';
import { arithmetic } from './arithmetic.ts';
import { inputs } from './inputs.ts';
import { lookups } from './lookups.ts';
import { outputs } from './outputs.ts';
import { specialFloats, type NaNs, SIDE } from './values.ts';

/** What a user's 0/0 gives: its sign is set on x86-64 and clear on Arm. */
function computedNaN(): number {
  const floats = new Float32Array(1);
  floats[0] /= floats[0];
  return new Uint32Array(floats.buffer)[0];
}

/** By default the NaNs are the processor's own, a quiet one with a payload, and a negative signalling one. */
export function notFiniteScenes(nans: NaNs = [computedNaN(), 0x7fc12345, 0xffa54321]): Scene[] {
  return Object.entries({ arithmetic, lookups, inputs, outputs }).flatMap(([group, experiments]) =>
    Object.entries(experiments).map(([name, experiment]) =>
      defineScene({
        name: `not-finite/${group}/${name}`,
        size: [SIDE, SIDE],
        draw: (gl) => experiment(gl, specialFloats(nans)),
      }),
    ),
  );
}
