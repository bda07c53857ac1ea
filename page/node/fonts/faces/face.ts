// One of a page's own font faces, from an `@font-face` rule or a `FontFace`: its descriptors, and the loading of its file.
import { messageOf } from '../../../../support/messages.ts';
import { LoadError } from '../../loading/site.ts';
import type { Realm } from '../../realm/realm.ts';
import { localFile } from '../files/bundled.ts';
import { FontFile } from '../files/font-file.ts';
import { type DescriptorName, DESCRIPTORS, type Descriptors, type Source } from './descriptors.ts';

export class Face {
  status: FontFaceLoadStatus = 'unloaded';
  file: FontFile | undefined;
  /** What its promise rejects with. */
  error: Error | undefined;
  readonly descriptors: Descriptors = {};
  /** The descriptors as they were given. */
  readonly texts: Partial<Record<DescriptorName, string>> = {};
  /** Each is called when the status has changed. */
  readonly listeners = new Set<(face: Face) => void>();

  constructor(
    private readonly realm: Realm,
    public family: string,
    private readonly sources: Source[],
  ) {}

  /** Returns false, and changes nothing, if the text is not valid. */
  describe(name: DescriptorName, text: string): boolean {
    const value = DESCRIPTORS[name][2](text);
    if (value === undefined) return false;
    Object.assign(this.descriptors, { [name]: value });
    this.texts[name] = text.trim();
    return true;
  }

  covers(codePoint: number): boolean {
    return this.descriptors.unicodeRange?.some(([first, last]) => first <= codePoint && codePoint <= last) ?? true;
  }

  /** Loads the file in a task, or at once if text is waiting for it. */
  load(when: 'now' | 'later'): void {
    if (this.status !== 'unloaded') return;
    const { site } = this.realm.environment;
    const readers = this.sources.map((source) => {
      if ('local' in source) return () => localFile(source.local);
      const read = site.request(source.url);
      const name = `The font ${source.url.startsWith('data:') ? `"${this.family}" from a data: URL` : source.url}`;
      return () => this.#parse(read().bytes, name);
    });
    this.#setStatus('loading');
    if (when === 'now') this.#readFirst(readers);
    else this.realm.queueTask('the loading of a font', () => this.#readFirst(readers));
  }

  loadBytes(bytes: Uint8Array): void {
    this.file = this.#parse(bytes, `The font "${this.family}", given to FontFace as bytes,`);
    if (this.file === undefined) this.fail('SyntaxError', 'Invalid font data in ArrayBuffer.');
    else this.#setStatus('loaded');
  }

  fail(name: string, message: string): void {
    this.error = this.realm.error(name, message);
    this.#setStatus('error');
  }

  #readFirst(readers: (() => FontFile | undefined)[]): void {
    for (const read of readers) {
      try {
        this.file = read();
      } catch (error) {
        // The site has noted the fault, and the next source is tried.
        if (!(error instanceof LoadError)) throw error;
      }
      if (this.file !== undefined) return this.#setStatus('loaded');
    }
    this.fail('NetworkError', `The font "${this.family}" could not be loaded.`);
  }

  #parse(bytes: Uint8Array, name: string): FontFile | undefined {
    try {
      return new FontFile(bytes, name);
    } catch (error) {
      // Node's own errors, from reading past the end or from unpacking, have a code.
      const isOurs = (error as Error).name === 'Error' && !Object.hasOwn(error as Error, 'code');
      this.realm.environment.faults.add(unreadable(name, isOurs ? messageOf(error) : 'it is cut short or damaged'));
      return undefined;
    }
  }

  #setStatus(status: FontFaceLoadStatus): void {
    this.status = status;
    for (const listener of this.listeners) listener(this);
  }
}

export function unreadable(name: string, reason: string): string {
  return `${name} cannot be read: ${reason}. Replace it with a whole TTF, OTF, WOFF or WOFF2 file.`;
}
