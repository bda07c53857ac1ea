// What a linked program tells about its attributes, uniforms, uniform blocks and outputs.
import type { ActiveUniform, BlockUniform, UniformBlock } from '../../../compiler/glsl/index.ts';
import { GL } from '../../../core/formats/enums.ts';
import { sequence, string, uint } from '../../bindings/idl.ts';
import { command, getter, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { invalidEnum, invalidValue } from '../../context/errors.ts';
import { existing } from '../../objects/object.ts';
import { WebGLActiveInfo, WebGLUniformLocation, type WebGLProgram } from '../../objects/program.ts';
import { bindingPoint } from '../buffers/indexed-buffers.ts';
import { checkName, executableOf, programObject } from './programs.ts';

/** A uniform of the default block has none of a block member's fields. */
type AnyUniform = ActiveUniform & Partial<BlockUniform>;

const UNIFORM_PARAMETERS: Record<number, ((uniform: AnyUniform) => unknown) | undefined> = {
  [GL.UNIFORM_TYPE]: (uniform) => uniform.type.glType,
  [GL.UNIFORM_SIZE]: (uniform) => uniform.size,
  [GL.UNIFORM_BLOCK_INDEX]: (uniform) => uniform.blockIndex ?? -1,
  [GL.UNIFORM_OFFSET]: (uniform) => (uniform.blockIndex === undefined ? -1 : uniform.offset),
  [GL.UNIFORM_ARRAY_STRIDE]: (uniform) => uniform.arrayStride ?? -1,
  [GL.UNIFORM_MATRIX_STRIDE]: (uniform) => uniform.matrixStride ?? -1,
  [GL.UNIFORM_IS_ROW_MAJOR]: (uniform) => uniform.rowMajor ?? false,
};

function activeUniforms(context: Context, program: WebGLProgram): readonly AnyUniform[] {
  return existing(context, program).executable?.activeUniforms ?? [];
}

function activeBlocks(context: Context, program: WebGLProgram): readonly UniformBlock[] {
  return existing(context, program).executable?.linked.uniformBlocks.blocks ?? [];
}

function entryAt<T>(list: readonly T[], index: number): T {
  if (index >= list.length) throw invalidValue(`the index is ${index}, but only ${list.length} are active`);
  return list[index];
}

/** Splits `a[2]` into `a` and 2. */
function splitSubscript(name: string): { stem: string; element: number } {
  const match = /^(.*)\[(\d+)\]$/.exec(name);
  return match ? { stem: match[1], element: Number(match[2]) } : { stem: name, element: 0 };
}

/** An array is listed as `a[0]`, and may also be asked for as `a`. */
function indexOfName(list: readonly { name: string }[], name: string): number {
  const index = list.findIndex((entry) => entry.name === name || entry.name === `${name}[0]`);
  return index < 0 ? GL.INVALID_INDEX : index;
}

function getUniformLocation(context: Context, program: WebGLProgram, name: string): WebGLUniformLocation | null {
  checkName(context, name);
  const executable = executableOf(context, program);
  const { stem, element } = splitSubscript(name);
  const firstElement = `${stem}[0]`;
  const uniform = executable.linked.uniforms.active.find(
    (entry) => entry.name === (entry.isArray ? firstElement : name),
  );
  return uniform && element < uniform.size ? new WebGLUniformLocation(executable, uniform, element) : null;
}

function getFragDataLocation(context: Context, program: WebGLProgram, name: string): number {
  checkName(context, name);
  const { stem, element } = splitSubscript(name);
  const { outputs, secondaryOutput } = executableOf(context, program).linked;
  const output = [...outputs, secondaryOutput].find((entry) => entry?.name === stem);
  if (!output || stem.startsWith('gl_') || element >= output.size) return -1;
  return stem === name || output.isArray ? output.location + element : -1;
}

function getBlockParameter(context: Context, program: WebGLProgram, index: number, name: number): unknown {
  const block = entryAt(activeBlocks(context, program), index);
  const firstMember = executableOf(context, program).linked.uniforms.active.length;
  switch (name) {
    case GL.UNIFORM_BLOCK_BINDING:
      return executableOf(context, program).blockBindings[index];
    case GL.UNIFORM_BLOCK_DATA_SIZE:
      return block.byteSize;
    case GL.UNIFORM_BLOCK_ACTIVE_UNIFORMS:
      return block.members.length;
    case GL.UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES:
      return Uint32Array.from(block.members, (member) => firstMember + member);
    case GL.UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER:
      return block.vertex;
    case GL.UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER:
      return block.fragment;
  }
  throw invalidEnum('uniform block parameter', name);
}

export const programInterface: Module = {
  webgl1: {
    calls: {
      getActiveAttrib: getter([programObject, uint], (context, program, index) => {
        const { name, type } = entryAt(existing(context, program).executable?.activeAttributes ?? [], index);
        return new WebGLActiveInfo(name, type.glType, 1);
      }),
      getActiveUniform: getter([programObject, uint], (context, program, index) => {
        const { name, type, size } = entryAt(activeUniforms(context, program), index);
        return new WebGLActiveInfo(name, type.glType, size);
      }),
      getAttribLocation: getter(
        [programObject, string],
        (context, program, name) => {
          checkName(context, name);
          return executableOf(context, program).linked.attributes.find((entry) => entry.name === name)?.location ?? -1;
        },
        -1,
      ),
      getUniformLocation: getter([programObject, string], getUniformLocation),
    },
  },
  webgl2: {
    calls: {
      getFragDataLocation: getter([programObject, string], getFragDataLocation, -1),
      getUniformIndices: getter([programObject, sequence(string)], (context, program, names) => {
        const uniforms = activeUniforms(context, program);
        return names.map((name) => indexOfName(uniforms, name));
      }),
      getActiveUniforms: getter([programObject, sequence(uint), uint], (context, program, indices, name) => {
        const uniforms = activeUniforms(context, program);
        const read = UNIFORM_PARAMETERS[name];
        if (!read) throw invalidEnum('uniform parameter', name);
        return indices.map((index) => read(entryAt(uniforms, index)));
      }),
      getUniformBlockIndex: getter(
        [programObject, string],
        (context, program, name) => indexOfName(activeBlocks(context, program), name),
        GL.INVALID_INDEX,
      ),
      getActiveUniformBlockName: getter(
        [programObject, uint],
        (context, program, index) => entryAt(executableOf(context, program).linked.uniformBlocks.blocks, index).name,
      ),
      getActiveUniformBlockParameter: getter([programObject, uint, uint], getBlockParameter),
      uniformBlockBinding: command([programObject, uint, uint], (context, program, index, binding) => {
        entryAt(activeBlocks(context, program), index);
        bindingPoint(context, GL.UNIFORM_BUFFER, binding);
        executableOf(context, program).blockBindings[index] = binding;
      }),
      getTransformFeedbackVarying: getter([programObject, uint], (context, program, index) => {
        const { name, type, size } = entryAt(executableOf(context, program).linked.transformFeedback.varyings, index);
        return new WebGLActiveInfo(name, type.glType, size);
      }),
    },
  },
};
