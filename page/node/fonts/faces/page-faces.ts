// All font faces that a realm has: those of its style sheets, and those that a script added.
import { parseValues } from '../../css/values.ts';
import type { FontFaceRule } from '../../layout/style-sheets.ts';
import type { Realm } from '../../realm/realm.ts';
import { familyOf } from '../shorthand.ts';
import { DESCRIPTOR_NAMES, DESCRIPTORS, parseSources } from './descriptors.ts';
import { Face } from './face.ts';

export class PageFaces {
  readonly added = new Set<Face>();
  /** A window sets this. It returns the same array for as long as the rules stay the same. */
  readRules: () => readonly FontFaceRule[] = () => NO_RULES;
  /** Called when the status of one of the faces has changed. */
  onStatus: ((face: Face) => void) | undefined;
  #rules = NO_RULES;
  /** By the text of the rule, so that a face outlives changes to the other rules. */
  #fromRules = new Map<string, Face>();
  readonly #listener = (face: Face): void => this.onStatus?.(face);

  constructor(private readonly realm: Realm) {}

  /** In the order in which they were defined. Where two match equally well, the later one wins. */
  get all(): Face[] {
    return [...this.fromRules, ...this.added];
  }

  get fromRules(): Face[] {
    const rules = this.readRules();
    if (rules !== this.#rules) {
      this.#rules = rules;
      this.#fromRules = new Map(
        rules.flatMap((rule) => {
          const key = JSON.stringify(rule);
          const face = this.#fromRules.get(key) ?? this.#faceOf(rule);
          return face === undefined ? [] : [[key, face]];
        }),
      );
    }
    return [...this.#fromRules.values()];
  }

  add(face: Face): void {
    if (this.all.includes(face)) return;
    this.added.add(face);
    face.listeners.add(this.#listener);
    if (face.status === 'loading') this.#listener(face);
  }

  #faceOf({ descriptors, baseUrl }: FontFaceRule): Face | undefined {
    const family = familyOf(parseValues(descriptors['font-family'] ?? ''));
    const sources = parseSources(descriptors.src ?? '', baseUrl);
    if (family === undefined || sources === undefined) return undefined;
    const face = new Face(this.realm, family.name, sources);
    for (const name of DESCRIPTOR_NAMES) {
      const text = descriptors[DESCRIPTORS[name][0]];
      if (text !== undefined) face.describe(name, text);
    }
    face.listeners.add(this.#listener);
    return face;
  }
}

const NO_RULES: readonly FontFaceRule[] = [];
const FACES = new WeakMap<Realm, PageFaces>();

export function facesOf(realm: Realm): PageFaces {
  if (!FACES.has(realm)) FACES.set(realm, new PageFaces(realm));
  return FACES.get(realm)!;
}
