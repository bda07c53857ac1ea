// The stencil test and its operations, on 8-bit values in 32-bit lanes (OpenGL ES 3.0, section 4.1.4).
import { Int4, type Pointer } from '../../compiler/wasm/index.ts';
import type { StencilFace } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import { compare } from '../common/compare.ts';
import { STENCIL_FACE } from '../common/draw-record.ts';

const { KEEP } = GL;

export type StencilKey = Readonly<Pick<StencilFace, 'func' | 'fail' | 'depthFail' | 'depthPass'>>;

export function stencilKey({ func, fail, depthFail, depthPass, writeMask }: StencilFace): StencilKey {
  return (writeMask & 0xff) === 0
    ? { func, fail: KEEP, depthFail: KEEP, depthPass: KEEP }
    : { func, fail, depthFail, depthPass };
}

/** Whether a fragment that fails the stencil or the depth test can still change the buffer. */
export function writesOnFailure(key: StencilKey): boolean {
  return key.fail !== KEEP || key.depthFail !== KEEP;
}

/** Bits above the eighth do not matter: the write mask drops them. */
const OPERATIONS: Record<number, (stored: Int4, reference: Int4) => Int4> = {
  [GL.KEEP]: (stored) => stored,
  [GL.ZERO]: () => Int4.of(0),
  [GL.REPLACE]: (_, reference) => reference,
  [GL.INCR]: (stored) => stored.add(1).min(0xff),
  [GL.DECR]: (stored) => stored.sub(1).max(0),
  [GL.INVERT]: (stored) => stored.not(),
  [GL.INCR_WRAP]: (stored) => stored.add(1),
  [GL.DECR_WRAP]: (stored) => stored.sub(1),
};

export interface StencilResult {
  readonly passed: Int4;
  /** The values to store. */
  readonly updated: Int4;
}

export function testStencil(key: StencilKey, face: Pointer, stored: Int4, depthPassed: Int4): StencilResult {
  const reference = face.at(STENCIL_FACE.reference).loadSplat();
  const valueMask = face.at(STENCIL_FACE.valueMask).loadSplat();
  const writeMask = face.at(STENCIL_FACE.writeMask).loadSplat();
  const passed = compare(key.func, reference.and(valueMask), stored.and(valueMask));
  const after = (operation: number): Int4 => OPERATIONS[operation](stored, reference);
  const result = passed.select(depthPassed.select(after(key.depthPass), after(key.depthFail)), after(key.fail));
  return { passed, updated: writeMask.selectBits(result, stored) };
}
