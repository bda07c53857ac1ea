// Says in a PNG file that its colours are in Display P3.

/** The signature and the IHDR chunk. */
const HEADER_BYTES = 33;

/** A cICP chunk: its length, its name, P3's primaries with sRGB's curve as full-range RGB, and its checksum. */
const CHUNK = [0, 0, 0, 4, 0x63, 0x49, 0x43, 0x50, 12, 13, 0, 1, 0x6e, 0x3, 0xe3, 0xef];

export function markedAsDisplayP3(png: Uint8Array): Uint8Array<ArrayBuffer> {
  const marked = new Uint8Array(png.length + CHUNK.length);
  marked.set([...png.subarray(0, HEADER_BYTES), ...CHUNK]);
  marked.set(png.subarray(HEADER_BYTES), HEADER_BYTES + CHUNK.length);
  return marked;
}
