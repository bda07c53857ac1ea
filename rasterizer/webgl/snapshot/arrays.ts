// The classes of typed arrays that a recording can hold, by the name of the class that a program gave.

/** A recording lacks the last three, and holds their bits in a class whose elements are as wide. */
const CLASSES = {
  ...{ Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array },
  ...{ Float32Array, Float64Array },
  ...{ Float16Array: Uint16Array, BigInt64Array: Float64Array, BigUint64Array: Float64Array },
};

export function arrayClass(name: string): Uint8ArrayConstructor {
  return CLASSES[name as 'Uint8Array'];
}
