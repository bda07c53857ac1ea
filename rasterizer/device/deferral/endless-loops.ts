// Tells whether a draw might lose the context by an endless loop. That can be seen, so such a draw is never skipped.
import { compileProgram, iterationBound, type Program, SHADER_LIMITS } from '../../compiler/index.ts';
import { diskKeyOf } from '../cache/programs.ts';
import { diskKey, stored } from '../cache/stored.ts';

interface Verdict {
  readonly mayBeEndless: boolean;
  /** The uniform words that it rests on, and their bits. */
  readonly words: readonly (readonly [word: number, bits: number])[];
}

const lastVerdicts = new WeakMap<Program, Verdict>();

function analyze(program: Program, uniforms: Uint32Array): Verdict {
  const words = new Map<number, number>();
  const read = (word: number): number => {
    words.set(word, uniforms[word]);
    return uniforms[word];
  };
  // Most loops end whatever the uniforms are, and that verdict holds for every later draw.
  const mayBeEndless = Object.values(compileProgram(program)).some(
    ({ graph }) => ![() => undefined, read].some((word) => iterationBound(graph, word) < SHADER_LIMITS.loopIterations),
  );
  return { mayBeEndless, words: [...words] };
}

export function mayLoopEndlessly(program: Program, uniforms: Uint32Array): boolean {
  let verdict =
    lastVerdicts.get(program) ?? stored(diskKey('loops', [diskKeyOf(program)], null), () => analyze(program, uniforms));
  if (!verdict.words.every(([word, bits]) => uniforms[word] === bits)) verdict = analyze(program, uniforms);
  lastVerdicts.set(program, verdict);
  return verdict.mayBeEndless;
}
