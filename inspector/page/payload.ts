// What `inspect` puts into the page, and the way to get it out again.
import type { Recording } from '../../scene/recording/recording.ts';
import { inflate } from '../../support/html/embedded-bytes.ts';

/** A recording whose data lies elsewhere, one piece after another. */
export interface Header extends Omit<Recording, 'data'> {
  lengths: [hash: string, bytes: number][];
}

/** Each went through zlib and then Base64. `color` is the final picture as Node drew it. */
export type Payload = Record<'worker' | 'header' | 'bytes' | 'color', string>;

export async function unpackRecording(payload: Payload): Promise<Recording> {
  const { lengths, ...rest } = JSON.parse(new TextDecoder().decode(await inflate(payload.header))) as Header;
  const bytes = await inflate(payload.bytes);
  let end = 0;
  const data = new Map(
    lengths.map(([hash, length]) => [hash, new Uint8Array(bytes, (end += length) - length, length)]),
  );
  return { ...rest, data };
}
