// What a context remembers of calls that went wrong, so that a tool can ask whether to trust the picture.
import type { Command } from '../../core/descriptions/commands.ts';
import type { BuildFailure, GlError } from './errors.ts';

/** A tool finds a context's log under this key. It is no extension, so a program that lists those cannot tell. */
export const CALL_LOG = Symbol.for('exact-gl.callLog');

export interface Rejection {
  method: string;
  error: GlError;
  /** Which draw it was, counting from 0. Absent for other calls. */
  draw?: number;
}

export type CallKind = 'draw' | 'clear' | 'other';

/** A blit counts as a clear: it writes pixels, and has no number among the draws. */
export function kindOfCall(method: string): CallKind {
  if (/^(draw|multiDraw)(Arrays|Elements|RangeElements)/.test(method)) return 'draw';
  return /^(clear$|clearBuffer|blitFramebuffer)/.test(method) ? 'clear' : 'other';
}

/** A loop may make the same mistakes for ever. */
const MOST_KEPT = 8;

/** What a tool can get from a context that keeps a journal. webgl/journal/ has the code, which is loaded only for it. */
export interface CallJournal {
  /** Comes before each draw, clear and blit, even one that is then rejected. */
  noteCall(kind: CallKind): void;
  /** What came before only prepared for it. */
  beginFrame(): void;
  /** Those that the picture comes from. */
  commandsOfPicture(): Command[];
}

export class CallLog {
  journal: CallJournal | undefined;
  /** Rejected calls count too. */
  readonly counts = { draw: 0, clear: 0 };
  /** The rejected calls that leave something out of the picture, and whose error the program has not read. */
  rejections: Rejection[] = [];
  /** Why the latest shader or program that failed did so. */
  lastFailedBuild: readonly BuildFailure[] = [];
  /** Set while a canvas has a smaller drawing buffer than its size asks for. */
  sizeShortfall: string | undefined;
  /** The first method that was called once the context was lost or destroyed. */
  firstCallWhileLost: string | undefined;

  /** `errors` is the context's set of error flags. */
  constructor(private readonly errors: Set<number>) {}

  count(kind: 'draw' | 'clear'): void {
    this.counts[kind]++;
    this.journal?.noteCall(kind);
  }

  noteRejection(method: string, error: GlError): void {
    const kind = kindOfCall(method);
    // After a rejected `useProgram`, draws go on with the program before it.
    if (kind === 'other' && method !== 'useProgram' && error.name !== 'OUT_OF_MEMORY') return;
    // Reading an error excuses all that raised it, so the limit is for each error.
    const alike = this.rejections.filter((earlier) => earlier.error.code === error.code);
    if (alike.length === MOST_KEPT || alike.some((earlier) => earlier.error.reason === error.reason)) return;
    const draw = kind === 'draw' ? this.counts.draw - 1 : undefined;
    this.rejections.push({ method, error, draw });
  }

  /** Clears the oldest error flag and returns it, as `getError` does, without counting as the program's own reading. */
  takeError(): number {
    const [oldest = 0] = this.errors;
    this.errors.delete(oldest);
    return oldest;
  }

  /** The program has been told of this error. Returns whether that excuses a rejection. */
  noteRead(code: number): boolean {
    const before = this.rejections.length;
    if (before > 0) this.rejections = this.rejections.filter(({ error }) => error.code !== code);
    return this.rejections.length < before;
  }
}
