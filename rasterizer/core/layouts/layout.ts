// Declares a record that TypeScript writes and generated code reads, or the reverse.

/** The byte offset of each field, and the record's size. */
export type Layout<Field extends string> = Readonly<Record<Field | 'size', number>>;

/**
 * Lays fields out in order, given their sizes in bytes. A field is aligned to the largest power of two, up to 16,
 * that divides its size. The record's size is a multiple of 16.
 */
export function layout<Field extends string>(fields: Record<Field, number>): Layout<Field> {
  const offsets: [string, number][] = [];
  let end = 0;
  for (const [name, size] of Object.entries<number>(fields)) {
    const offset = size === 0 ? end : alignUp(end, Math.min(size & -size, 16));
    offsets.push([name, offset]);
    end = offset + size;
  }
  return Object.fromEntries([...offsets, ['size', alignUp(end, 16)]]) as Layout<Field>;
}

export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

/** Typed views of the whole heap. */
export interface HeapViews {
  readonly u8: Uint8Array;
  readonly i32: Int32Array;
  readonly f32: Float32Array;
  readonly f64: Float64Array;
}

export function viewsOf(buffer: ArrayBufferLike): HeapViews {
  return {
    u8: new Uint8Array(buffer),
    i32: new Int32Array(buffer),
    f32: new Float32Array(buffer),
    f64: new Float64Array(buffer),
  };
}
