// Programs and uniforms. The binding has no call for a vector array, so each element is set at its own location.
import { Unsupported } from '../../reference.ts';
import { raise, type Native } from '../native.ts';
import { ARRAY_TYPES } from './arrays.ts';
import type { GLObject, Methods, Objects } from './objects.ts';

class UniformLocation {
  readonly program: GLObject;
  readonly links: number;
  /** OpenGL's location, followed for an array by those of the later elements. */
  readonly ids: number[];
  readonly isArray: boolean;

  constructor(gl: Native, program: GLObject, name: string, id: number) {
    this.program = program;
    this.links = program.links;
    this.ids = [id];
    const [, base, first = '0'] = /^(.*?)(?:\[(\d+)\])?$/s.exec(name)!;
    const elementAt = (step: number): number => gl.getUniformLocation(program.id, `${base}[${Number(first) + step}]`);
    this.isArray = elementAt(0) === id;
    for (let next = elementAt(1); this.isArray && next >= 0; next = elementAt(this.ids.length)) this.ids.push(next);
  }
}

const MATRIX_SHAPES = { 2: 4, 3: 9, 4: 16, '2x3': 6, '3x2': 6, '2x4': 8, '4x2': 8, '3x4': 12, '4x3': 12 };

export function programMethods(gl: Native, objects: Objects, webgl2: boolean, base: Methods): Methods {
  let current: GLObject | null = null;

  /** A null location is ignored without an error. */
  const isSettable = (location: UniformLocation | null | undefined): location is UniformLocation => {
    if (location === null || location === undefined) return false;
    if (location.program === current && location.links === current.links) return true;
    raise(gl, gl.INVALID_OPERATION);
    return false;
  };

  /** The selected values, or null after the error if they are not a whole number of elements. */
  const select = (values: number[], width: number, range: number[]): number[] | null => {
    const [offset = 0, given = 0] = webgl2 ? range : [];
    const length = given === 0 ? values.length - offset : given;
    if (length <= 0 || length % width !== 0 || offset + length > values.length) return raise(gl, gl.INVALID_VALUE);
    return length === values.length ? values : values.slice(offset, offset + length);
  };

  const withBooleans =
    (name: string, booleans: number[]): Methods[string] =>
    (object, parameter) => {
      const value = base[name](object, parameter);
      return value !== null && booleans.includes(parameter) ? value !== 0 : value;
    };

  const methods: Methods = {
    useProgram(program: GLObject | null = null) {
      base.useProgram(program);
      if (gl.getParameter(gl.CURRENT_PROGRAM) === (program?.id ?? 0)) current = program;
    },
    linkProgram(program: GLObject) {
      program.links++;
      base.linkProgram(program);
    },
    getUniformLocation(program: GLObject, name: string) {
      const id = objects.idOf(program) === null ? -1 : gl.getUniformLocation(program.id, name);
      return id < 0 ? null : new UniformLocation(gl, program, name, id);
    },
    getShaderParameter: withBooleans('getShaderParameter', [gl.COMPILE_STATUS, gl.DELETE_STATUS]),
    getProgramParameter: withBooleans('getProgramParameter', [gl.LINK_STATUS, gl.VALIDATE_STATUS, gl.DELETE_STATUS]),
    getAttachedShaders: (program: GLObject) =>
      gl.getAttachedShaders(program.id).map((id: number) => objects.find('Shader', id)),

    // In these three the binding keeps only the last of several names, or writes a list into one integer.
    getUniformIndices: (program, names: string[]) =>
      names.flatMap((name) => base.getUniformIndices(program, [name]) as number[]),
    transformFeedbackVaryings(program, names: Iterable<string>, mode) {
      const list = [...names];
      if (list.length > 1) throw new Unsupported('its transform feedback captures only one varying');
      base.transformFeedbackVaryings(program, list, mode);
    },
    getActiveUniformBlockParameter(program, block, parameter) {
      if (parameter !== gl.UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES) {
        return base.getActiveUniformBlockParameter(program, block, parameter);
      }
      const all = [...Array(gl.getProgramParameter(program.id, gl.ACTIVE_UNIFORMS)).keys()];
      const blocks = gl.getActiveUniforms(program.id, all, gl.UNIFORM_BLOCK_INDEX);
      return Uint32Array.from(all.filter((uniform) => blocks[uniform] === block));
    },
  };

  for (const suffix of Object.keys(ARRAY_TYPES)) {
    for (const width of [1, 2, 3, 4]) {
      const name = `uniform${width}${suffix}`;
      const set = gl[name].bind(gl);
      methods[name] = (location, x, y, z, w) => {
        if (isSettable(location)) set(location.ids[0], x, y, z, w);
      };
      methods[`${name}v`] = (location: UniformLocation, source, ...range) => {
        const values = isSettable(location) ? select(source, width, range) : null;
        if (values === null) return;
        if (values.length > width && !location.isArray) return raise(gl, gl.INVALID_OPERATION);
        const count = Math.min(values.length / width, location.ids.length);
        for (let element = 0, at = 0; element < count; element++, at += width) {
          set(location.ids[element], values[at], values[at + 1], values[at + 2], values[at + 3]);
        }
      };
    }
  }
  for (const [shape, width] of Object.entries(MATRIX_SHAPES)) {
    const set = gl[`uniformMatrix${shape}fv`].bind(gl);
    methods[`uniformMatrix${shape}fv`] = (location, transpose, source, ...range) => {
      const values = isSettable(location) ? select(source, width, range) : null;
      if (values === null) return;
      const isUsable = values instanceof Float32Array && values.byteOffset === 0;
      set(location.ids[0], transpose, isUsable ? values : new Float32Array(values));
    };
  }
  return methods;
}
