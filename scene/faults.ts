// Decides whether a picture has a fault behind it. Every command and assertion that takes a picture asks here.
import type { Shown } from '../page/shown.ts';
import type { BuildFailure, CallLog, Rejection } from '../rasterizer/trace.ts';
import { linesOf } from '../support/glsl-rewrite/lines.ts';
import type { Image } from '../support/image/image.ts';
import { messageOf } from '../support/messages.ts';
import { packCommands } from './changes/digest.ts';
import type { Diagnosis, Scene } from './scene.ts';

export type { Diagnosis };

/** A picture, and what is known to be wrong with it. */
export interface Capture extends Diagnosis {
  image: Image;
  /** Whether its colours are multiplied by its alpha, as a context's are by default. */
  isPremultiplied: boolean;
  /** The commands that it came from, as `packCommands` gives them, if its context kept a journal. */
  digest?: string;
}

/** Only exact-gl's contexts keep one. */
export function callLogOf(gl: object): CallLog | undefined {
  return (gl as Record<symbol, CallLog | undefined>)[Symbol.for('exact-gl.callLog')];
}

/** The context must have finished its drawing. */
export function digestOf(gl: WebGL2RenderingContext): Pick<Capture, 'digest'> {
  const journal = callLogOf(gl)?.journal;
  return journal === undefined || gl.isContextLost() ? {} : { digest: packCommands(journal.commandsOfPicture()) };
}

const MOST_LOG_LINES = 6;
const MOST_SOURCE_CHARACTERS = 160;

/** A log's line starts with the number of the source string and that of the line, as in `ERROR: 0:12:`. */
function quotedLine(logLine: string, source: string): string[] {
  const number = Number(/^\w+: \d+:(\d+):/.exec(logLine)?.[1]);
  // After `#line`, the log's numbers are no longer places in the source.
  const text = /^\s*#\s*line\b/m.test(source) ? undefined : linesOf(source)[number - 1]?.trim();
  return text ? [`  ${number} | ${text.slice(0, MOST_SOURCE_CHARACTERS)}`] : [];
}

function describeBuild(failure: BuildFailure): string {
  const lines = failure.log.split('\n').filter((line) => line !== '');
  // The first line of a message is often all that is shown, so it must hold an error and not a warning.
  const errors = lines.filter((line) => !line.startsWith('WARNING'));
  const shown = errors.slice(0, MOST_LOG_LINES);
  const more = errors.length > shown.length ? [`and ${errors.length - shown.length} more errors`] : [];
  if (failure.step === 'link') return `A program did not link: ${[...shown, ...more].join('\n')}`;
  const quoted = shown.flatMap((line) => [line, ...quotedLine(line, failure.source)]);
  return `A ${failure.stage} shader did not compile: ${[...quoted, ...more].join('\n')}`;
}

function describeRejection({ method, draw, error }: Rejection): string {
  const call = draw === undefined ? method : `draw ${draw} (${method})`;
  return `WebGL rejected ${call} with ${error.name}: ${error.reason}.`;
}

const AWAIT_IT = 'Make draw async, and await what it starts.';

function lateFaults(lateCall: string | undefined, errors: unknown[]): string[] {
  const call = lateCall === undefined ? [] : [`The scene called ${lateCall} after it had ended. ${AWAIT_IT}`];
  return [...call, ...errors.map((error) => `Work that the scene did not await failed: ${messageOf(error)}`)];
}

/**
 * `log` is that of the picture's context. `lateErrors` is given for a scene, whose context is destroyed once it ends.
 *
 * A program that reads an error with `getError` knows of it, so the call that raised it is no fault.
 */
export function diagnose(log: CallLog | undefined, lateErrors?: unknown[], startsWithPicture = false): Diagnosis {
  const late = lateErrors === undefined ? [] : lateFaults(log?.firstCallWhileLost, lateErrors);
  if (log === undefined) return { faults: late, hints: [] };
  const { rejections, counts, sizeShortfall, lastFailedBuild } = log;
  const isUndrawn = counts.draw + counts.clear === 0 && late.length === 0 && !startsWithPicture;
  const builds = [...rejections.flatMap(({ error }) => error.builds), ...(isUndrawn ? lastFailedBuild : [])];
  const faults = [
    ...builds.map(describeBuild),
    ...rejections.map(describeRejection),
    ...(sizeShortfall === undefined ? [] : [sizeShortfall]),
    ...late,
  ];
  if (isUndrawn) {
    const advice = lateErrors === undefined ? '' : ' A scene must draw with the gl that it is given, or on gl.canvas.';
    faults.push(`Nothing was drawn: the context had no draw and no clear.${advice}`);
  }
  // Libraries compile shaders that are meant to fail, to find an implementation's limits.
  const hints = lastFailedBuild.map(describeBuild).filter((hint) => !faults.includes(hint));
  return { faults: [...new Set(faults)], hints };
}

/** For a page's canvas. What went wrong in the page comes first, since it is often the cause of the rest. */
export function diagnoseShown({ contexts, faults }: Shown): Diagnosis {
  const all = [{ faults, hints: [] }, ...contexts.map((gl) => diagnose(callLogOf(gl)))];
  return { faults: [...new Set(all.flatMap((it) => it.faults))], hints: all.flatMap((it) => it.hints) };
}

export function captureOfShown(shown: Shown): Capture {
  const { image, isPremultiplied, isWebGL, contexts } = shown;
  return { image, isPremultiplied, ...diagnoseShown(shown), ...(isWebGL && digestOf(contexts[0])) };
}

export type Phase = 'loading' | 'drawing' | 'ended';

/** Wraps a scene, to follow its phase and get at the call log of its context. */
export class SceneMonitor {
  /** The scene to draw in place of the given one. */
  readonly scene: Scene;
  phase: Phase = 'loading';
  #log: CallLog | undefined;

  constructor(scene: Scene) {
    const draw: Scene['draw'] = async (gl, ...rest) => {
      this.phase = 'drawing';
      await scene.draw(gl, ...rest);
      this.phase = 'ended';
      // Only now, because a context that is restored starts a new log.
      this.#log = callLogOf(gl);
    };
    this.scene = { ...scene, draw };
  }

  diagnose(lateErrors: unknown[] = []): Diagnosis {
    const { diagnosis, capture } = this.scene;
    if (diagnosis !== undefined || capture === undefined) return diagnosis ?? diagnose(this.#log, lateErrors);
    // The page counted its draws from its beginning, and the replay counts them within the frame.
    const { faults, hints } = diagnose(this.#log, lateErrors, true);
    const unnumbered = (fault: string): string => fault.replace(/^(WebGL rejected draw) \d+/, '$1');
    const others = (capture.faults ?? []).filter((fault) => !faults.map(unnumbered).includes(unnumbered(fault)));
    return { faults: [...others, ...faults], hints };
  }
}
