// The `FontFaceSet` of CSS Font Loading, which is `document.fonts` in a window and `fonts` in a worker.
import { defineEventHandlers } from '../../realm/expose.ts';
import type { Realm } from '../../realm/realm.ts';
import { matchFaces } from '../matching.ts';
import { DEFAULT_FONT, parseFont } from '../shorthand.ts';
import type { Face } from './face.ts';
import { faceOf, type FontFace, wrapperOf } from './font-face.ts';
import { facesOf } from './page-faces.ts';

export interface FontSetHost {
  /** Queues a task that runs once the style sheets are there. */
  queueTask(label: string, run: () => void): void;
  /** Loads the faces that the document's own text uses. */
  loadUsedFaces(): void;
}

/** Defines the classes in the realm, and returns its one set. */
export function createFontFaceSet(realm: Realm, host: FontSetHost): EventTarget {
  const { Array, Promise } = realm.builtIns;
  const faces = facesOf(realm);
  const wrap = (list: Iterable<Face>): FontFace[] => Array.from(list, (face) => wrapperOf(realm, face));
  /** The faces that have started to load since the set was last idle. */
  const batch = new Set<Face>();
  let ready: Promise<unknown> | undefined;
  let resolveReady: (() => void) | undefined;

  class FontFaceSetLoadEvent extends realm.environment.window.Event {
    readonly #fontfaces: readonly FontFace[];

    constructor(type: string, init?: EventInit & { fontfaces?: FontFace[] }) {
      super(type, init);
      this.#fontfaces = Object.freeze(Array.from(init?.fontfaces ?? []));
    }

    get fontfaces(): readonly FontFace[] {
      return this.#fontfaces;
    }
  }

  function fire(type: string, list: Face[]): void {
    set.dispatchEvent(new FontFaceSetLoadEvent(type, { fontfaces: wrap(list) }));
  }

  function finishIfIdle(): void {
    const finished = [...batch];
    if (finished.some(({ status }) => status === 'loading')) return;
    batch.clear();
    resolveReady?.();
    resolveReady = undefined;
    if (finished.length === 0) return;
    const failed = finished.filter(({ status }) => status === 'error');
    const loaded = finished.filter(({ status }) => status === 'loaded');
    fire('loadingdone', loaded);
    if (failed.length > 0) fire('loadingerror', failed);
  }

  faces.onStatus = (face) => {
    if (face.status !== 'loading') return realm.queueTask('the end of loading fonts', finishIfIdle);
    if (batch.size === 0) realm.queueTask('the start of loading fonts', () => fire('loading', []));
    if (resolveReady === undefined) ready = undefined;
    batch.add(face);
  };

  function matching(font: unknown, text: unknown): Face[] {
    const context = { parentSize: () => DEFAULT_FONT.size, viewport: realm.environment.viewport };
    const description = parseFont(String(font), context);
    if (description === undefined) throw realm.error('SyntaxError', `Could not resolve '${String(font)}' as a font.`);
    const codePoints = [...String(text)].map((character) => character.codePointAt(0)!);
    const { all } = faces;
    const found = description.families.flatMap((family) => matchFaces(all, family, description));
    return [...new Set(found)].filter((face) => codePoints.some((codePoint) => face.covers(codePoint)));
  }

  function checked(value: unknown): Face {
    const face = faceOf(value);
    if (face === undefined) throw realm.error('TypeError', "The argument is not of type 'FontFace'.");
    return face;
  }

  class FontFaceSet extends realm.EventTarget {
    get ready(): Promise<unknown> {
      return (ready ??= new Promise((resolve) => {
        resolveReady = () => resolve(this);
        host.queueTask('a wait for fonts', () => {
          host.loadUsedFaces();
          finishIfIdle();
        });
      }));
    }

    get status(): FontFaceSetLoadStatus {
      return [...batch].some(({ status }) => status === 'loading') ? 'loading' : 'loaded';
    }

    get size(): number {
      return faces.all.length;
    }

    check(font: unknown, text: unknown = ' '): boolean {
      const found = matching(font, text);
      if (found.some(({ status }) => status === 'unloaded')) host.loadUsedFaces();
      return found.every(({ status }) => status === 'loaded');
    }

    load(font: unknown, text: unknown = ' '): Promise<FontFace[]> {
      return new Promise((resolve) => resolve(Promise.all(wrap(matching(font, text)).map((face) => face.load()))));
    }

    add(face: unknown): this {
      faces.add(checked(face));
      return this;
    }

    delete(face: unknown): boolean {
      return faces.added.delete(checked(face));
    }

    clear(): void {
      faces.added.clear();
    }

    has(face: unknown): boolean {
      return faces.all.includes(checked(face));
    }

    forEach(callback: (value: FontFace, key: FontFace, set: this) => void, thisArgument?: unknown): void {
      for (const face of wrap(faces.all)) callback.call(thisArgument, face, face, this);
    }

    entries(): Iterator<FontFace[]> {
      return Array.from(wrap(faces.all), (face) => Array.of(face, face)).values();
    }

    keys(): Iterator<FontFace> {
      return this.values();
    }

    values(): Iterator<FontFace> {
      return wrap(faces.all).values();
    }

    [Symbol.iterator](): Iterator<FontFace> {
      return this.values();
    }
  }

  defineEventHandlers(FontFaceSet.prototype, 'loading', 'loadingdone', 'loadingerror');
  realm.define({ FontFaceSet, FontFaceSetLoadEvent });
  const set = new FontFaceSet();
  return set;
}
