// The streams that encode and decode text, and that compress and decompress bytes.
import * as zlib from 'node:zlib';
import type { Realm } from '../../realm/realm.ts';
import { requireBytes } from '../bytes.ts';
import { MAX_FILE_BYTES } from '../../../../support/files/site-files.ts';
import { transformStream } from './stream-classes.ts';
import { TextDecoder, TextEncoder } from './text-coders.ts';

export function installConvertingStreams(realm: Realm): void {
  realm.defineClasses({ TextEncoderStream, TextDecoderStream, CompressionStream, DecompressionStream });
}

type Output = string | Uint8Array;

/** `convert` gets each chunk, and `finish` is called after the last. Empty results are not passed on. */
class ConvertingStream {
  readonly #stream: TransformStream<unknown, Output>;

  constructor(realm: Realm, convert: (chunk: unknown) => Output, finish: () => Output | Promise<Output>) {
    const pass = (output: Output, controller: TransformStreamDefaultController<Output>): void => {
      if (output.length > 0) controller.enqueue(output);
    };
    this.#stream = transformStream<unknown, Output>(realm, {
      transform: (chunk, controller) => pass(convert(chunk), controller),
      flush: async (controller) => pass(await finish(), controller),
    });
  }

  get readable(): ReadableStream<Output> {
    return this.#stream.readable;
  }

  get writable(): WritableStream<unknown> {
    return this.#stream.writable;
  }
}

class TextEncoderStream extends ConvertingStream {
  constructor(realm: Realm) {
    const encoder = new TextEncoder(realm);
    // A chunk may end between the two halves of a surrogate pair.
    let firstHalf = '';
    const convert = (chunk: unknown): Output => {
      const text = `${firstHalf}${chunk}`;
      firstHalf = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
      return encoder.encode(text.slice(0, text.length - firstHalf.length));
    };
    super(realm, convert, () => encoder.encode(firstHalf));
  }

  get encoding(): string {
    return 'utf-8';
  }
}

class TextDecoderStream extends ConvertingStream {
  readonly #decoder: TextDecoder;

  constructor(realm: Realm, label?: string, options?: TextDecoderOptions) {
    const decoder = new TextDecoder(realm, label, options);
    super(
      realm,
      (chunk) => decoder.decode(chunk ?? null, { stream: true }),
      () => decoder.decode(),
    );
    this.#decoder = decoder;
  }

  get encoding(): string {
    return this.#decoder.encoding;
  }

  get fatal(): boolean {
    return this.#decoder.fatal;
  }

  get ignoreBOM(): boolean {
    return this.#decoder.ignoreBOM;
  }
}

/** Node's zlib packs differently on different processors, so it only unpacks. */
const FORMATS = {
  gzip: { pack: 'gzipSync', unpack: 'gunzipSync' },
  deflate: { pack: 'zlibSync', unpack: 'inflateSync' },
  'deflate-raw': { pack: 'deflateSync', unpack: 'inflateRawSync' },
} as const;
type Format = (typeof FORMATS)[keyof typeof FORMATS];

/** Collects all of its input, and converts it in one task. */
class ZlibStream extends ConvertingStream {
  constructor(realm: Realm, name: string, work: (bytes: Uint8Array, format: Format) => Promise<Uint8Array>) {
    if (!Object.hasOwn(FORMATS, name)) {
      throw realm.error('TypeError', `The format must be one of ${Object.keys(FORMATS).join(', ')}, not "${name}".`);
    }
    const chunks: Uint8Array[] = [];
    const collect = (chunk: unknown): Output => {
      chunks.push(Buffer.from(requireBytes(realm, chunk, `A ${name} stream`)));
      return '';
    };
    const finish = async (): Promise<Output> =>
      new realm.builtIns.Uint8Array(await work(Buffer.concat(chunks), FORMATS[name as keyof typeof FORMATS]));
    super(realm, collect, () => realm.later(`a ${name} stream`, finish));
  }
}

class CompressionStream extends ZlibStream {
  constructor(realm: Realm, name: string) {
    super(realm, `${name}`, async (bytes, { pack }) => (await import('fflate'))[pack](bytes, { mtime: 0 }));
  }
}

class DecompressionStream extends ZlibStream {
  constructor(realm: Realm, name: string) {
    super(realm, `${name}`, async (bytes, { unpack }) => {
      try {
        return zlib[unpack](bytes, { maxOutputLength: MAX_FILE_BYTES });
      } catch (error) {
        throw realm.error('TypeError', `The ${name} data cannot be unpacked: ${(error as Error).message}.`);
      }
    });
  }
}
