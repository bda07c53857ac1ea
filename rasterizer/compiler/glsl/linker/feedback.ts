// Lays out what transform feedback captures (OpenGL ES 3.0, section 2.12.8).
import type { Diagnostics } from '../diagnostics.ts';
import type { Limits } from '../options.ts';
import type { CapturedVarying, FeedbackMode, TransformFeedback, Varyings } from '../program.ts';
import type { Shader, Variable } from '../tree.ts';
import { elementType, FLOAT, numericType, type NumericType } from '../types.ts';
import { byName, checkWithin, declared, distanceArrays } from './interface.ts';

export interface Capture extends Pick<CapturedVarying, 'name' | 'type' | 'size' | 'source'> {
  /** Undefined for the built-in outputs. */
  readonly variable: Variable | undefined;
  /** The first element captured. */
  readonly element: number;
}

export function findCaptures(vertex: Shader, names: readonly string[], diagnostics: Diagnostics): Capture[] {
  const outputs = byName([...declared(vertex, 'out'), ...distanceArrays(vertex)]);
  const taken = new Set<string>();
  function leaveOut(message: string): [] {
    diagnostics.reportLinkError(message);
    return [];
  }
  return names.flatMap((name): Capture | [] => {
    const [, base = name, index] = (/^(\w+)\[(\d+)\]$/.exec(name) ?? []) as (string | undefined)[];
    const repeated = taken.has(name) || taken.has(base) || (index === undefined && taken.has(`${base}[]`));
    if (repeated) return leaveOut(`transform feedback captures '${name}' twice`);
    taken.add(name).add(`${base}[]`);
    if (name === 'gl_Position' || name === 'gl_PointSize') {
      const type = name === 'gl_Position' ? numericType('float', 4) : FLOAT;
      return { name, type, size: 1, source: name, variable: undefined, element: 0 };
    }
    const variable = outputs.get(base);
    const length = variable?.type.kind === 'array' ? variable.type.length : 0;
    if (variable === undefined || (index !== undefined && Number(index) >= length)) {
      return leaveOut(`transform feedback varying '${name}' is not an output of the vertex shader`);
    }
    if (variable.type.kind === 'struct') return leaveOut(`transform feedback cannot capture the structure '${name}'`);
    const size = index === undefined ? Math.max(length, 1) : 1;
    const type = elementType(variable.type) as NumericType;
    return { name, type, size, source: 'varying', variable, element: Number(index ?? 0) };
  });
}

export function layOutFeedback(
  captures: readonly Capture[],
  mode: FeedbackMode,
  { offsets }: Varyings,
  limits: Limits,
  diagnostics: Diagnostics,
): TransformFeedback {
  const separate = mode === 'separate';
  const strides: number[] = [];
  const varyings = captures.map(({ variable, element, ...capture }, i) => {
    const buffer = separate ? i : 0;
    const bufferOffset = strides[buffer] ?? 0;
    const components = capture.size * capture.type.components;
    strides[buffer] = bufferOffset + components;
    const offset = variable === undefined ? 0 : (offsets.get(variable) as number) + element * capture.type.components;
    return { ...capture, offset, components, buffer, bufferOffset };
  });
  checkWithin(strides.length, limits.maxTransformFeedbackSeparateAttribs, 'transform feedback buffers', diagnostics);
  const most = separate
    ? limits.maxTransformFeedbackSeparateComponents
    : limits.maxTransformFeedbackInterleavedComponents;
  for (const stride of strides) checkWithin(stride, most, 'components in a transform feedback buffer', diagnostics);
  return { mode, varyings, strides };
}
