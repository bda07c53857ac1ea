// Setting and reading the uniforms of the default block.
import { INT, numericType, type NumericType } from '../../../compiler/glsl/index.ts';
import { boolean, instance, nullable, numberList, optional, uint, type Converter } from '../../bindings/idl.ts';
import { command, getter, type Call, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { invalidOperation, invalidValue } from '../../context/errors.ts';
import { TEXTURE_UNITS } from '../../context/limits.ts';
import { WebGLUniformLocation, type WebGLProgram } from '../../objects/program.ts';
import type { WordType } from '../../objects/words.ts';
import { executableOf, programObject } from './programs.ts';

const SUFFIXES = { float: 'f', int: 'i', uint: 'ui' };

const locationObject = instance(WebGLUniformLocation);
const locationOrNull = nullable(locationObject);
const optionalCount = optional(uint, 0);
/** Leaves rounding to the typed array that stores the value. A rounded float would be a newly allocated number. */
const scalar: Converter<number> = (value) => (typeof value === 'number' ? value : +(value as string));

/** The arguments of `uniform4f` and the like, as a list. */
const scalars = new Float64Array(4);

/** Checks that a call which gives values of type `given` may set the uniform. */
function checkAssignable(context: Context, location: WebGLUniformLocation, given: NumericType): void {
  if (location.executable !== context.program?.executable) {
    throw invalidOperation('the location is not from the last link of the current program');
  }
  const { type, name } = location.uniform;
  if (type === given) return;
  const fits =
    type.kind === 'sampler' ? given === INT : type.base === 'bool' && given.columns === 1 && given.rows === type.rows;
  if (!fits) throw invalidOperation(`${name} is a ${type.name}, not a ${given.name}`);
}

/** Stores `count` values of `list`, from `start`. Elements past the end of a uniform array are dropped. */
function store(
  location: WebGLUniformLocation,
  given: NumericType,
  list: ArrayLike<number>,
  start: number,
  count: number,
): void {
  const { executable, uniform, element, offset } = location;
  const { type } = uniform;
  const stored = Math.min(count, (uniform.size - element) * given.components);
  if (type.kind === 'sampler') {
    for (let i = 0; i < stored; i++) {
      if (list[start + i] >>> 0 >= TEXTURE_UNITS) throw invalidValue(`texture units go from 0 to ${TEXTURE_UNITS - 1}`);
    }
  }
  const words = executable.values.as(given.base as WordType);
  for (let i = 0; i < stored; i++) words[offset + i] = list[start + i];
  if (type.base === 'bool') {
    for (let i = offset; i < offset + stored; i++) executable.values.uint[i] = words[i] === 0 ? 0 : 1;
  }
}

function storeTransposed(
  { executable, uniform, element, offset }: WebGLUniformLocation,
  { rows, columns, components }: NumericType,
  list: ArrayLike<number>,
  start: number,
  count: number,
): void {
  const stored = Math.min(count, (uniform.size - element) * components);
  for (let matrix = 0; matrix < stored; matrix += components) {
    for (let column = 0; column < columns; column++) {
      for (let row = 0; row < rows; row++) {
        executable.values.float[offset + matrix + column * rows + row] = list[start + matrix + row * columns + column];
      }
    }
  }
}

function setList(
  context: Context,
  location: WebGLUniformLocation | null,
  given: NumericType,
  transpose: boolean,
  list: ArrayLike<number>,
  start = 0,
  length = 0,
): void {
  if (location === null) return;
  checkAssignable(context, location, given);
  if (transpose && context.version === 1) throw invalidValue('WebGL 1 cannot transpose');
  if (start + length > list.length) throw invalidValue('the offset and length reach outside the list');
  const count = length === 0 ? list.length - start : length;
  if (count === 0 || count % given.components !== 0) {
    throw invalidValue(`${count} values are not one or more of ${given.name}`);
  }
  if (count > given.components && !location.uniform.isArray) throw invalidOperation('the uniform is not an array');
  (transpose ? storeTransposed : store)(location, given, list, start, count);
}

function scalarsCall(given: NumericType): Call {
  const components = new Array<Converter<number>>(given.rows).fill(scalar);
  return command<[WebGLUniformLocation | null, ...number[]]>(
    [locationOrNull, ...components],
    (context, location, x, y = 0, z = 0, w = 0) => {
      if (location === null) return;
      checkAssignable(context, location, given);
      scalars[0] = x;
      scalars[1] = y;
      scalars[2] = z;
      scalars[3] = w;
      store(location, given, scalars, 0, given.rows);
    },
  );
}

/** WebGL 2 adds `srcOffset` and `srcLength` to the calls that take a list. */
function uniformCalls(version: 1 | 2): Record<string, Call> {
  const calls: Record<string, Call> = {};
  const range: Converter<number>[] = version === 2 ? [optionalCount, optionalCount] : [];
  const bases: WordType[] = version === 2 ? ['float', 'int', 'uint'] : ['float', 'int'];
  for (let rows = 1; rows <= 4; rows++) {
    for (const base of bases) {
      const given = numericType(base, rows);
      const name = `uniform${rows}${SUFFIXES[base]}`;
      calls[name] = scalarsCall(given);
      calls[`${name}v`] = command<[WebGLUniformLocation | null, ArrayLike<number>, ...number[]]>(
        [locationOrNull, numberList, ...range],
        (context, location, list, start, length) => setList(context, location, given, false, list, start, length),
      );
    }
    for (let columns = 2; columns <= 4 && rows > 1; columns++) {
      if (columns !== rows && version === 1) continue;
      const given = numericType('float', rows, columns);
      const name = `uniformMatrix${columns === rows ? rows : `${columns}x${rows}`}fv`;
      calls[name] = command<[WebGLUniformLocation | null, boolean, ArrayLike<number>, ...number[]]>(
        [locationOrNull, boolean, numberList, ...range],
        (context, location, transpose, list, start, length) =>
          setList(context, location, given, transpose, list, start, length),
      );
    }
  }
  return calls;
}

function getUniform(context: Context, program: WebGLProgram, location: WebGLUniformLocation): unknown {
  const executable = executableOf(context, program);
  if (location.executable !== executable)
    throw invalidOperation('the location is not from the last link of the program');
  const {
    offset,
    uniform: { type },
  } = location;
  const base = type.kind === 'sampler' ? 'int' : type.base;
  const words = executable.values.as(base === 'bool' ? 'uint' : base).slice(offset, offset + type.components);
  const values = base === 'bool' ? Array.from(words, Boolean) : words;
  return type.components === 1 ? values[0] : values;
}

export const uniforms: Module = {
  webgl1: { calls: { ...uniformCalls(1), getUniform: getter([programObject, locationObject], getUniform) } },
  webgl2: { calls: uniformCalls(2) },
};
