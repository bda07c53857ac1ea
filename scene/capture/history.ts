// Keeps a page's calls from its beginning, for validation. A captured frame gives both sides the textures that exact-gl
// drew or converted earlier, and so cannot show that those were right.
import { type LoggedCall, Provenance } from '../../rasterizer/snapshot.ts';
import { pixelWriteOf, RESIZE } from '../recording/methods.ts';
import type { Call } from '../recording/recording.ts';
import { dataUsesOf } from '../recording/values.ts';
import type { History, Size } from '../scene.ts';
import { CallEncoder, surfaceOf, withClampedLines } from './encode-calls.ts';

/** The history ends with the frame that passes either of these. */
const MOST_CALLS = 250_000;
const MOST_BYTES = 128 * 2 ** 20;
/** It ends early enough that no more frames than this have to be drawn. */
const MOST_DRAWN_FRAMES = 128;
/** The same for the brief history. On a driver that differs, the checker takes seconds over each frame. */
const MOST_BRIEF_FRAMES = 3;

interface PastFrame {
  calls: Call[];
  /** Those that are left once nothing that the frame drew is needed. */
  lasting: Call[];
  isShown: boolean;
}

const onlyMovesPixels = ({ method }: LoggedCall): boolean =>
  pixelWriteOf(method) !== null || /^(readPixels|copyTexSubImage|getBufferSubData|getError)/.test(method);

/** Nothing follows what becomes of a buffer, so a frame that draws into one is always needed. */
const drawsIntoBuffer = ({ method, args }: LoggedCall): boolean =>
  /^(begin|resume)TransformFeedback/.test(method) || (method === 'readPixels' && typeof args[6] === 'number');

export class HistoryKeeper {
  readonly provenance = new Provenance();
  readonly #frames: PastFrame[] = [];
  /** The numbers of the frames that draw into a buffer. */
  readonly #alwaysNeeded: number[] = [];
  readonly #encoder: CallEncoder;
  readonly #counted = new Set<string>();
  #calls = 0;
  #bytes = 0;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly firstSize: Size,
  ) {
    this.#encoder = new CallEncoder(gl, firstSize);
  }

  /** Takes each frame as it ends. Encoding it at once lets go of its objects. */
  add(logged: LoggedCall[], isShown: boolean): void {
    if (this.#calls > MOST_CALLS || this.#bytes > MOST_BYTES) return;
    if (logged.some(drawsIntoBuffer)) this.#alwaysNeeded.push(this.#frames.length);
    const frame: PastFrame = { calls: [], lasting: [], isShown };
    for (const call of logged) {
      // The handle of a deleted object may stand for a new, empty one, with which a call does nothing.
      if (!this.#encoder.knowsObjectsOf(call)) continue;
      const encoded = this.#encoder.encode(call);
      frame.calls.push(...encoded);
      if (call.method === RESIZE ? encoded.length === 1 : !onlyMovesPixels(call)) frame.lasting.push(...encoded);
    }
    for (const hash of hashesOf(frame.calls)) {
      if (!this.#counted.has(hash)) this.#bytes += this.#encoder.data.get(hash)!.length;
      this.#counted.add(hash);
    }
    this.#calls += frame.calls.length;
    this.#frames.push(frame);
  }

  /** Up to the frame of that number, or else up to the last shown one that is within the limits. */
  upTo(wanted: number, name: string): History | undefined {
    const [history, brief] = [MOST_DRAWN_FRAMES, MOST_BRIEF_FRAMES].map((most) => this.#within(most, wanted, name));
    return history && brief?.isWhole === false ? { ...history, brief } : history;
  }

  #within(most: number, wanted: number, name: string): History | undefined {
    const isBuiltOn = this.#neededFor(wanted, most)?.size !== 1;
    for (let last = Math.min(wanted, this.#frames.length - 1); last >= 0; last--) {
      const needed =
        last === wanted || last === 0 || this.#frames[last].isShown ? this.#neededFor(last, most) : undefined;
      if (needed === undefined) continue;
      const calls = this.#frames
        .slice(0, last + 1)
        .flatMap((frame, at) => (needed.has(at) ? frame.calls : frame.lasting));
      const data = new Map(hashesOf(calls).map((hash) => [hash, this.#encoder.data.get(hash)!]));
      return {
        recording: withClampedLines({ name, ...surfaceOf(this.gl, this.firstSize), calls, data }),
        isWhole: last === wanted,
        isBuiltOn,
      };
    }
    return undefined;
  }

  /** The frames that must be drawn for this one to come out as it did. Undefined if they are too many. */
  #neededFor(last: number, most: number): Set<number> | undefined {
    const needed = new Set([last, ...this.#alwaysNeeded.slice(0, most + 1).filter((frame) => frame < last)]);
    for (const frame of needed) {
      if (needed.size > most) return undefined;
      for (const source of this.provenance.sources[frame]) needed.add(source);
    }
    return needed;
  }
}

function hashesOf(calls: Call[]): string[] {
  return calls.flatMap(dataUsesOf).map(({ data }) => data);
}
