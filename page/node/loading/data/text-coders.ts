// `TextEncoder` and `TextDecoder`, which take and give the page's own arrays and errors.
import { TextEncoder as Utf8Encoder } from 'node:util';
import { TextDecoder as Decoder } from '@exodus/bytes/encoding.js';
import type { Realm } from '../../realm/realm.ts';
import { requireBytes } from '../bytes.ts';

const UTF8 = new Utf8Encoder();

export class TextEncoder {
  readonly #realm: Realm;

  constructor(realm: Realm) {
    this.#realm = realm;
  }

  get encoding(): string {
    return 'utf-8';
  }

  encode(text: unknown = ''): Uint8Array {
    return new this.#realm.builtIns.Uint8Array(Buffer.from(`${text}`));
  }

  encodeInto(text: unknown, destination: Uint8Array): TextEncoderEncodeIntoResult {
    const { read, written } = UTF8.encodeInto(`${text}`, requireBytes(this.#realm, destination, 'encodeInto'));
    return Object.assign(new this.#realm.builtIns.Object(), { read, written });
  }
}

export class TextDecoder {
  readonly #realm: Realm;
  readonly #decoder: InstanceType<typeof Decoder>;

  constructor(realm: Realm, label = 'utf-8', options?: TextDecoderOptions | null) {
    this.#realm = realm;
    try {
      this.#decoder = new Decoder(label, options ?? {});
    } catch {
      throw realm.error('RangeError', `"${label}" is not an encoding that a TextDecoder knows.`);
    }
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

  decode(input?: unknown, options?: TextDecodeOptions | null): string {
    const bytes = input === undefined ? undefined : requireBytes(this.#realm, input, 'decode');
    try {
      return this.#decoder.decode(bytes, options ?? {});
    } catch (error) {
      throw this.#realm.error('TypeError', (error as Error).message);
    }
  }
}
