// The types of a vertex's components, and how each is stored (OpenGL ES 3.0, sections 2.1.6 and 2.9).

export interface Component {
  glType: GLenum;
  /** The width of each of the four components. */
  bits: readonly number[];
  signed: boolean;
  /** The typed array that holds such components as they are stored. Packed types have none. */
  array?: new (length: number) => ArrayLike<number>;
  /** `at` is the byte at which the vector starts, and `index` counts its components. */
  load(view: DataView, at: number, index: number): number;
  store(view: DataView, at: number, index: number, value: number): void;
}

type Scalar = 'Int8' | 'Uint8' | 'Int16' | 'Uint16' | 'Int32' | 'Uint32' | 'Float32';

function plain(glType: GLenum, scalar: Scalar): Component {
  const array = globalThis[`${scalar}Array`];
  const bytes = array.BYTES_PER_ELEMENT;
  const [get, set] = [DataView.prototype[`get${scalar}`], DataView.prototype[`set${scalar}`]];
  return {
    glType,
    bits: Array<number>(4).fill(bytes * 8),
    signed: !scalar.startsWith('U'),
    array,
    load: (view, at, index) => get.call(view, at + index * bytes, true),
    store: (view, at, index, value) => set.call(view, at + index * bytes, value, true),
  };
}

/** One word, with x in its lowest ten bits and w in its highest two. */
function packed(glType: GLenum, signed: boolean): Component {
  const bits = [10, 10, 10, 2];
  return {
    glType,
    bits,
    signed,
    load(view, at, index) {
      const atTop = view.getUint32(at, true) << (32 - 10 * index - bits[index]);
      return signed ? atTop >> (32 - bits[index]) : atTop >>> (32 - bits[index]);
    },
    store(view, at, index, value) {
      const mask = ((1 << bits[index]) - 1) << (10 * index);
      view.setUint32(at, (view.getUint32(at, true) & ~mask) | ((value << (10 * index)) & mask), true);
    },
  };
}

export const COMPONENTS = {
  i8: plain(0x1400, 'Int8'),
  u8: plain(0x1401, 'Uint8'),
  i16: plain(0x1402, 'Int16'),
  u16: plain(0x1403, 'Uint16'),
  i32: plain(0x1404, 'Int32'),
  u32: plain(0x1405, 'Uint32'),
  f32: plain(0x1406, 'Float32'),
  i10_10_10_2: packed(0x8d9f, true),
  u10_10_10_2: packed(0x8368, false),
};

export type ComponentType = keyof typeof COMPONENTS;

/** The largest integer that a component holds, which is the one that is normalized to 1. */
export function largest({ bits, signed }: Component, index: number): number {
  return 0xffffffff >>> (32 - bits[index] + Number(signed));
}
