// A shader interface: the vertex inputs of a linked program.
import type { ScalarKind } from '../buffers/vertex-format.ts';
import type { GL } from '../context.ts';

export interface Input {
  name: string;
  location: number;
  /** As GLSL spells it. */
  type: string;
  kind: ScalarKind;
  columns: number;
}

/** Each kind's scalar and vectors, by the enums that getActiveAttrib returns. */
const VECTORS: [ScalarKind, prefix: string, types: GLenum[]][] = [
  ['float', '', [0x1406, 0x8b50, 0x8b51, 0x8b52]],
  ['int', 'i', [0x1404, 0x8b53, 0x8b54, 0x8b55]],
  ['uint', 'u', [0x1405, 0x8dc6, 0x8dc7, 0x8dc8]],
];

/** The first digit counts the columns. */
const MATRICES = {
  mat2: 0x8b5a,
  mat3: 0x8b5b,
  mat4: 0x8b5c,
  mat2x3: 0x8b65,
  mat2x4: 0x8b66,
  mat3x2: 0x8b67,
  mat3x4: 0x8b68,
  mat4x2: 0x8b69,
  mat4x3: 0x8b6a,
};

const INPUT_TYPES = new Map<GLenum, Omit<Input, 'name' | 'location'>>();
for (const [kind, prefix, types] of VECTORS) {
  types.forEach((type, at) =>
    INPUT_TYPES.set(type, { type: at === 0 ? kind : `${prefix}vec${at + 1}`, kind, columns: 1 }),
  );
}
for (const [type, value] of Object.entries(MATRICES)) {
  INPUT_TYPES.set(value, { type, kind: 'float', columns: Number(type[3]) });
}

/** Undefined if the program is deleted or its last link failed. */
export function readInterface(gl: GL, program: WebGLProgram): Input[] | undefined {
  if (!gl.isProgram(program) || gl.getProgramParameter(program, gl.DELETE_STATUS) === true) return undefined;
  if (gl.getProgramParameter(program, gl.LINK_STATUS) !== true) return undefined;
  const inputs: Input[] = [];
  const count: number = gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES);
  for (let index = 0; index < count; index++) {
    const { name, type } = gl.getActiveAttrib(program, index)!;
    if (name.startsWith('gl_')) continue;
    inputs.push({ name, location: gl.getAttribLocation(program, name), ...INPUT_TYPES.get(type)! });
  }
  return inputs;
}

export function isSameInterface(a: Input[] | undefined, b: Input[] | undefined): boolean {
  if (a === undefined || a.length !== b?.length) return a === b;
  return a.every(
    ({ name, location, type }, at) => name === b[at].name && location === b[at].location && type === b[at].type,
  );
}
