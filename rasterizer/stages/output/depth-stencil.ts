// Runs the stencil and depth tests on a quad. The two share a texel, so they share its load and its store.
import { type Float4, Int4, type Pointer } from '../../compiler/wasm/index.ts';
import type { FragmentState, RenderTarget } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import { type Channel, FORMATS } from '../../core/formats/formats.ts';
import { extractChannel } from '../common/channels.ts';
import { compare } from '../common/compare.ts';
import { DRAW } from '../common/draw-record.ts';
import type { FragmentProbe } from '../common/probes.ts';
import { type Quad, quadRows } from '../common/quad.ts';
import { clampToDepthRange, quantizeDepth } from './depth.ts';
import { loadQuadTexels, storeQuadTexels } from './quad-texels.ts';
import { stencilKey, type StencilKey, testStencil } from './stencil.ts';

export interface DepthStencilKey {
  readonly format: string;
  readonly depth: { readonly func: number; readonly write: boolean; readonly clamp: boolean } | null;
  /** For front faces and for back faces. */
  readonly stencil: readonly [StencilKey, StencilKey] | null;
}

/** Null when neither test runs. A test without its buffer always passes. */
export function depthStencilKey(target: RenderTarget, state: FragmentState, clamp = false): DepthStencilKey | null {
  const depth = state.depthTest ? target.depth : null;
  const stencil = state.stencilTest ? target.stencil : null;
  const attachment = depth ?? stencil;
  if (attachment === null) return null;
  return {
    format: attachment.image.format.name,
    depth: depth === null ? null : { func: state.depthFunc, write: state.depthMask, clamp },
    stencil: stencil === null ? null : [stencilKey(state.stencilFront), stencilKey(state.stencilBack)],
  };
}

/** Flips the bits of one channel from `old` to `value`, in the given lanes. */
function replace(words: Int4[], { offset }: Channel, old: Int4, value: Int4, lanes: Int4): void {
  words[offset >> 5] = words[offset >> 5].xor(
    old
      .xor(value)
      .and(lanes)
      .shl(offset & 31),
  );
}

export interface Fragments {
  /** Its mask is that of the one sample. */
  readonly quad: Quad;
  readonly sample: number;
  /** Null if there is no depth test. */
  readonly z: Float4 | null;
  readonly frontFacing: Int4;
  readonly probe?: FragmentProbe | null;
}

/** Returns the lanes that pass both tests. Without `update` it only looks. */
export function testDepthStencil(key: DepthStencilKey, draw: Pointer, fragments: Fragments, update: boolean): Int4 {
  const { quad, sample, z, frontFacing } = fragments;
  const { bytes, depth: depthChannel, stencil: stencilChannel } = FORMATS[key.format];
  const rows = quadRows(draw.at(DRAW.depthStencil), bytes, quad, sample);
  const stored = loadQuadTexels(bytes, ...rows);
  const words = [...stored];

  let depthPassed = Int4.of(-1);
  let stencilPassed = Int4.of(-1);
  let testedDepth: Int4 | null = null;
  let writeDepth: ((lanes: Int4) => void) | null = null;
  if (key.depth !== null && depthChannel !== undefined && z !== null) {
    const incoming = quantizeDepth(key.depth.clamp ? clampToDepthRange(z, draw) : z, depthChannel.bits);
    const old = extractChannel(stored, depthChannel);
    depthPassed = compare(key.depth.func, incoming, old);
    testedDepth = incoming;
    if (key.depth.write) writeDepth = (lanes) => replace(words, depthChannel, old, incoming, lanes);
  }

  let changes = writeDepth !== null;
  if (key.stencil !== null && stencilChannel !== undefined) {
    const old = extractChannel(stored, stencilChannel);
    const front = testStencil(key.stencil[0], draw.at(DRAW.stencilFront), old, depthPassed);
    const back = testStencil(key.stencil[1], draw.at(DRAW.stencilBack), old, depthPassed);
    stencilPassed = frontFacing.select(front.passed, back.passed);
    replace(words, stencilChannel, old, frontFacing.select(front.updated, back.updated), quad.mask);
    changes ||= key.stencil.some(({ fail, depthFail, depthPass }) =>
      [fail, depthFail, depthPass].some((op) => op !== GL.KEEP),
    );
  }

  fragments.probe?.tested(quad, stencilPassed, depthPassed, testedDepth, sample);
  const passed = quad.mask.and(depthPassed).and(stencilPassed);
  writeDepth?.(passed);
  if (update && changes) storeQuadTexels(bytes, ...rows, words);
  return passed;
}
