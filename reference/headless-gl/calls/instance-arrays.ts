// llvmpipe misreads two kinds of value in an attribute array that has a divisor, though it reads them correctly
// without one: it does not clamp the most negative normalized integer to -1, and it takes an UNSIGNED_INT of 2^31 or
// more as negative. For such an array, a draw gets a copy whose values mean the same by the specification.
import { succeeds, type Native } from '../native.ts';
import { readBuffer } from './arrays.ts';
import { words, type Methods, type Objects } from './objects.ts';

type Pointer = [size: number, type: number, normalized: boolean, stride: number, offset: number];

interface Reencoding {
  /** Rewrites all components in place. */
  rewrite(bytes: ArrayBuffer): void;
  /** The type of the copy, if it is another. */
  type?: string;
}

function raiseLowest(Type: Int8ArrayConstructor | Int16ArrayConstructor, lowest: number): Reencoding {
  return { rewrite: (bytes) => new Type(bytes).set(new Type(bytes).map((value) => Math.max(value, lowest + 1))) };
}

function raiseLowestPacked(word: number): number {
  for (const shift of [0, 10, 20]) if (((word >> shift) & 0x3ff) === 0x200) word |= 1 << shift;
  return word >> 30 === -2 ? word | (1 << 30) : word;
}

const REENCODINGS: [type: string, normalized: boolean, Reencoding][] = [
  ['BYTE', true, raiseLowest(Int8Array, -0x80)],
  ['SHORT', true, raiseLowest(Int16Array, -0x8000)],
  [
    'INT_2_10_10_10_REV',
    true,
    { rewrite: (bytes) => new Int32Array(bytes).set(new Int32Array(bytes).map(raiseLowestPacked)) },
  ],
  ['UNSIGNED_INT', false, { rewrite: (bytes) => new Float32Array(bytes).set(new Uint32Array(bytes)), type: 'FLOAT' }],
];

const DRAWS = 'drawArrays drawArraysInstanced drawElements drawElementsInstanced drawRangeElements';

/** What the binding cannot be asked about one attribute. */
interface Tracked {
  divisor: number;
  misread?: { pointer: Pointer; reencoding: Reencoding };
}

/** Points an attribute at a reencoded copy of its buffer, and returns the action that points it back. */
function substitute(gl: Native, index: number, { pointer, reencoding }: NonNullable<Tracked['misread']>): () => void {
  const original = gl.getVertexAttrib(index, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
  if (gl.isBuffer(original) !== true) return () => {};
  gl.bindBuffer(gl.ARRAY_BUFFER, original);
  const size = gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_SIZE);
  const whole = new ArrayBuffer(Math.ceil(size / 4) * 4);
  const bytes = new Uint8Array(whole, 0, size);
  readBuffer(gl, gl.ARRAY_BUFFER, 0, bytes);
  reencoding.rewrite(whole);

  const copy = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, copy);
  gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.STREAM_DRAW);
  gl.vertexAttribPointer(index, ...pointer.with(1, reencoding.type === undefined ? pointer[1] : gl[reencoding.type]));
  return () => {
    gl.bindBuffer(gl.ARRAY_BUFFER, original);
    gl.vertexAttribPointer(index, ...pointer);
    gl.deleteBuffer(copy);
  };
}

/** For WebGL 2. */
export function instanceArrayMethods(gl: Native, objects: Objects, base: Methods): Methods {
  const byVertexArray = new Map<unknown, Tracked[]>();
  let anyMisread = false;
  const attributes = (): Tracked[] => {
    const bound = objects.find('VertexArray', gl.getParameter(gl.VERTEX_ARRAY_BINDING));
    if (!byVertexArray.has(bound)) byVertexArray.set(bound, []);
    return byVertexArray.get(bound)!;
  };
  /** Makes a call and, if it succeeds, notes what it changed. */
  const tracked =
    (name: string, change: (...args: any[]) => Partial<Tracked>): Methods[string] =>
    (index, ...args) => {
      if (!succeeds(gl, () => base[name](index, ...args))) return;
      const { misread } = Object.assign((attributes()[index] ??= { divisor: 0 }), change(...args));
      anyMisread ||= misread !== undefined;
    };

  const methods: Methods = {
    vertexAttribDivisor: tracked('vertexAttribDivisor', (divisor) => ({ divisor })),
    vertexAttribIPointer: tracked('vertexAttribIPointer', () => ({ misread: undefined })),
    vertexAttribPointer: tracked('vertexAttribPointer', (...pointer: Pointer) => {
      const row = REENCODINGS.find(
        ([type, normalized]) => gl[type] === pointer[1] && normalized === Boolean(pointer[2]),
      );
      return { misread: row && { pointer, reencoding: row[2] } };
    }),
  };
  for (const name of words(DRAWS)) {
    methods[name] = (...args) => {
      if (!anyMisread) return base[name](...args);
      const bound = gl.getParameter(gl.ARRAY_BUFFER_BINDING);
      const restorers = attributes().flatMap(({ divisor, misread }, index) =>
        divisor > 0 && misread ? [substitute(gl, index, misread)] : [],
      );
      base[name](...args);
      for (const restore of restorers) restore();
      return gl.bindBuffer(gl.ARRAY_BUFFER, bound);
    };
  }
  return methods;
}
