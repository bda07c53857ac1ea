// Damaged shaders. Each gets a diagnostic, or is linked and drawn with in the case that it came from.
import { compileShader } from '../../../rasterizer/compiler/glsl/index.ts';
import { SHADER_LIMITS } from '../../../rasterizer/webgl/context/limits.ts';
import { replay } from '../../../scene/recording/replay.ts';
import { closeContext } from '../../../scene/scene.ts';
import { type Random, times } from '../kit/random.ts';
import { Guards, open, type Trial } from './trial.ts';

const TOKEN = /^#version.*|\d*\.\d+(e-?\d+)?|\d+\.(?!\w)|\w+|\s+|[-+*/<>=!&|^]+|[^]/g;

/** Tokens that can stand for one another often enough to get past semantic analysis. */
const KINDS: [RegExp, readonly string[]][] = [
  [/^\d*\.\d*(e-?\d+)?$/, ['0.0', '-1.0', '1e-40', '3e38', '-3e38', '1e9', '(0.0 / 0.0)', '(1.0 / 0.0)']],
  [/^\d+$/, ['0', '1', '3', '4', '32', '65', '-1', '2147483647', '-2147483647']],
  [/^[-+*/]$/, ['+', '-', '*', '/', '%', '<<', '>>', ',']],
  [/^[<>]=?$|^[=!]=$/, ['<', '<=', '>', '>=', '==', '!=']],
  [/^[-+*/]?=$/, ['=', '+=', '-=', '*=', '/=']],
  [/^[iub]?vec\d$|^float$|^u?int$/, ['float', 'int', 'uint', 'vec2', 'vec3', 'vec4', 'ivec4', 'bvec2', 'mat2']],
  [/^;$/, ['; discard;', '; return;', '; break;', '; continue;', '; for (;;)', '; if (false)', '; {}']],
];

function mutate(random: Random, tokens: string[]): void {
  const at = random.integer(0, tokens.length - 1);
  const placesOf = (kind: RegExp): number[] => [...tokens.keys()].filter((index) => kind.test(tokens[index]));
  const edits = {
    alike: () => {
      const [pattern, replacements] = random.pick(KINDS);
      const places = placesOf(pattern);
      if (places.length > 0) tokens[random.pick(places)] = random.pick(replacements);
      else edits.statement();
    },
    name: () => {
      const names = [at, ...placesOf(/^[a-z_]\w*$/i)];
      tokens[random.pick(names)] = tokens[random.pick(names)];
    },
    statement: () => {
      const ends = placesOf(/^[;{]$/);
      if (ends.length === 0) return;
      const first = random.integer(0, ends.length - 1);
      tokens.splice(random.pick(ends) + 1, 0, ...tokens.slice(ends[first] + 1, (ends.at(first + 1) ?? 0) + 1));
    },
    splice: () => tokens.splice(at, random.integer(0, 3), ...times(random.integer(0, 3), () => random.pick(tokens))),
  };
  edits[random.weighted({ alike: 6, name: 2, statement: 2, splice: 2 })]();
}

export const shadersTrial: Trial = (random, original) => {
  const sources = original.calls.filter(({ call }) => call === 'shaderSource');
  if (sources.length === 0) return 'had no shader';
  const chosen = random.pick(sources);
  const [shader, { text: source }] = chosen.args as [string, { text: string }];
  const tokens = [...(source.match(TOKEN) ?? [''])];
  times(random.pick([1, 1, 2, 4]), () => mutate(random, tokens));
  const text = tokens.join('');

  const stage = original.calls.find(({ returns }) => returns === shader)?.args[0] === 'VERTEX_SHADER';
  const options = { webgl: original.webgl2 ? 2 : 1, limits: SHADER_LIMITS } as const;
  const result = compileShader(stage ? 'vertex' : 'fragment', text, options);
  if (result.shader === undefined) {
    if (/^ERROR: 0:-?\d+: /m.test(result.log)) return 'refused';
    throw new Error(`The shader failed with the log "${result.log}":\n${text}`);
  }

  const calls = original.calls.map((call) => (call === chosen ? { ...call, args: [shader, { text }] } : call));
  const gl = open(original);
  const guards = new Guards(gl, 0xa5);
  try {
    replay({ ...original, calls }, gl);
    gl.finish();
    guards.check();
    return gl.isContextLost() ? 'lost the context' : 'replayed';
  } catch (cause) {
    throw new Error(`With this shader:\n${text}`, { cause });
  } finally {
    closeContext(gl);
  }
};
