// The `FontFace` interface of CSS Font Loading.
import { bytesOf } from '../../loading/bytes.ts';
import { defineMembers } from '../../realm/expose.ts';
import type { Realm } from '../../realm/realm.ts';
import { serializeFamily } from '../shorthand.ts';
import {
  DESCRIPTOR_NAMES,
  type DescriptorName,
  DESCRIPTORS,
  parseSources,
  serializeUnicodeRange,
} from './descriptors.ts';
import { Face } from './face.ts';

const WRAPPERS = new WeakMap<Face, FontFace>();
const FACES = new WeakMap<object, Face>();

export class FontFace {
  readonly #realm: Realm;
  readonly #face: Face;
  #loaded: Promise<FontFace> | undefined;

  /** Only `wrapperOf` passes a `Face`. */
  constructor(realm: Realm, family: unknown, source?: unknown, descriptors?: Record<string, unknown> | null) {
    this.#realm = realm;
    this.#face = family instanceof Face ? family : createFace(realm, String(family), source, descriptors ?? {});
    WRAPPERS.set(this.#face, this);
    FACES.set(this, this.#face);
  }

  get family(): string {
    return serializeFamily({ name: this.#face.family, isGeneric: false });
  }

  set family(name: unknown) {
    this.#face.family = String(name);
  }

  get status(): FontFaceLoadStatus {
    return this.#face.status;
  }

  /** It is made on demand, so that a failure which nobody waits for is no unhandled rejection. */
  get loaded(): Promise<FontFace> {
    return (this.#loaded ??= new this.#realm.builtIns.Promise((resolve, reject) => {
      const settle = ({ status, error }: Face): void => {
        if (status === 'loaded') resolve(this);
        else if (status === 'error') reject(error);
      };
      this.#face.listeners.add(settle);
      settle(this.#face);
    }));
  }

  load(): Promise<FontFace> {
    this.#face.load('later');
    return this.loaded;
  }

  static {
    for (const name of DESCRIPTOR_NAMES) {
      defineMembers(FontFace.prototype, {
        get [name](): string {
          return textOf(this.#face, name);
        },
        set [name](text: unknown) {
          if (!this.#face.describe(name, String(text))) throw this.#realm.error('SyntaxError', invalid(name, text));
        },
      });
    }
  }
}

/** Undefined for a value that is no `FontFace`. */
export function faceOf(value: unknown): Face | undefined {
  return FACES.get(value as object);
}

export function wrapperOf(realm: Realm, face: Face): FontFace {
  return WRAPPERS.get(face) ?? realm.create(FontFace, face);
}

function createFace(realm: Realm, family: string, source: unknown, descriptors: Record<string, unknown>): Face {
  if (source === undefined) throw realm.error('TypeError', 'FontFace needs a family and a source.');
  const bytes = bytesOf(source);
  const sources = bytes === undefined ? parseSources(String(source), realm.baseUrl()) : [];
  const face = new Face(realm, family, sources ?? []);
  // Unlike a rule, a FontFace does not leave these to a variable font's file.
  for (const name of ['style', 'weight', 'stretch'] as const) face.describe(name, 'normal');
  const wrong = DESCRIPTOR_NAMES.find(
    (name) => descriptors[name] !== undefined && !face.describe(name, String(descriptors[name])),
  );
  if (wrong !== undefined) face.fail('SyntaxError', invalid(wrong, descriptors[wrong]));
  else if (sources === undefined) face.fail('SyntaxError', `${invalid('source', source)} Write it as url(...).`);
  else if (bytes !== undefined) face.loadBytes(new Uint8Array(bytes));
  return face;
}

function textOf({ descriptors: { unicodeRange }, texts }: Face, name: DescriptorName): string {
  if (name === 'unicodeRange' && unicodeRange !== undefined) return serializeUnicodeRange(unicodeRange);
  return texts[name] ?? DESCRIPTORS[name][1];
}

function invalid(name: string, text: unknown): string {
  return `'${String(text)}' is not valid as the ${name} of a FontFace.`;
}
