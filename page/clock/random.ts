// Seeded `Math.random` and `crypto.getRandomValues`. Stored pictures depend on these sequences, so they must not change.

const MOST_RANDOM_BYTES = 65536;

/** Chris Doty-Humphrey's Small Fast Counting generator, sfc32. Each call gives 32 bits. */
function generator(seed: number, stream: number): () => number {
  let [a, b, c, counter] = [0x9e3779b9, stream, seed, 1];
  const next = (): number => {
    const result = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return result >>> 0;
  };
  // Seeds that differ in one bit need some rounds to part.
  for (let round = 0; round < 16; round++) next();
  return next;
}

/** The two have a sequence each, so that a library which makes an id does not move what the page draws. */
export function installRandom(global: typeof globalThis, seed: number): void {
  const [forMath, forCrypto] = [generator(seed, 0), generator(seed, 1)];
  global.Math.random = () => ((forMath() >>> 5) * 2 ** 26 + (forMath() >>> 6)) / 2 ** 53;

  function getRandomValues(array: ArrayBufferView): ArrayBufferView {
    if (!ArrayBuffer.isView(array)) throw new global.TypeError('getRandomValues takes an array of integers.');
    if (/Float|DataView/.test(Object.prototype.toString.call(array))) {
      throw new global.DOMException('getRandomValues takes an array of integers.', 'TypeMismatchError');
    }
    if (array.byteLength > MOST_RANDOM_BYTES) {
      throw new global.DOMException(`getRandomValues fills at most ${MOST_RANDOM_BYTES} bytes.`, 'QuotaExceededError');
    }
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let at = 0; at < bytes.length; at++) bytes[at] = forCrypto() >>> 24;
    return array;
  }

  /** Version 4, in which `y` has the variant's two bits. */
  const randomUUID = (): string =>
    'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (digit) =>
      (digit === 'x' ? forCrypto() >>> 28 : 8 + (forCrypto() >>> 30)).toString(16),
    );

  Object.assign(global.crypto, { getRandomValues, randomUUID });
}
