// Restores shaders and programs. A program is linked from what it was linked from, whatever has become of its shaders.
import type { DefaultUniform, LinkOptions } from '../../../compiler/glsl/index.ts';
import { GL } from '../../../core/formats/enums.ts';
import type { ShaderInput } from '../../objects/shader.ts';
import { attributeLocations } from '../logged-call.ts';
import type { SavedProgram } from '../saved-objects.ts';
import type { Script } from './script.ts';

const SHADER_TYPES = { vertex: GL.VERTEX_SHADER, fragment: GL.FRAGMENT_SHADER };
const ARRAYS = { f: Float32Array, i: Int32Array, ui: Uint32Array };

/** Any program that links and has a uniform. */
const PLACEHOLDER: ShaderInput[] = [
  { stage: 'vertex', source: 'uniform vec4 at; void main() { gl_Position = at; }', extensions: 0 },
  { stage: 'fragment', source: 'void main() { gl_FragColor = vec4(0); }', extensions: 0 },
];

/** The shader object that holds each compilation. */
export type Compiled = Map<ShaderInput, object>;

function compile(script: Script, shader: object, { source }: ShaderInput): object {
  script.call('shaderSource', shader, source);
  script.call('compileShader', shader);
  return shader;
}

function compileScratch(script: Script, input: ShaderInput): object {
  return compile(script, script.makeScratch('createShader', SHADER_TYPES[input.stage]), input);
}

/** It enables the extensions too, since a shader can tell which were enabled when it was compiled. */
export function restoreShaders(script: Script): Compiled {
  const { shaders, programs } = script.checkpoint.objects;
  const compiled: Compiled = new Map();
  for (const { object, compiledFrom } of shaders) {
    script.make(object, 'createShader', SHADER_TYPES[object.stage]);
    if (compiledFrom !== undefined) compiled.set(compiledFrom, object);
  }
  const inputs = new Set([...compiled.keys(), ...programs.flatMap(({ linkedFrom }) => linkedFrom?.shaders ?? [])]);
  for (const input of [...inputs].sort((a, b) => a.extensions - b.extensions)) {
    script.enableExtensions(input.extensions);
    const shader = compiled.get(input);
    compiled.set(input, shader === undefined ? compileScratch(script, input) : compile(script, shader, input));
  }
  script.enableExtensions(script.checkpoint.extensions.length);
  return compiled;
}

function chooseVaryings(script: Script, program: object, feedback: LinkOptions['transformFeedback']): void {
  if (feedback === undefined) return;
  const mode = feedback.mode === 'separate' ? GL.SEPARATE_ATTRIBS : GL.INTERLEAVED_ATTRIBS;
  script.call('transformFeedbackVaryings', program, feedback.varyings, mode);
}

function linkPlaceholder(script: Script, program: object): void {
  const shaders = PLACEHOLDER.map((input) => compileScratch(script, input));
  for (const shader of shaders) script.call('attachShader', program, shader);
  script.call('linkProgram', program).locations = {};
  for (const shader of shaders) script.call('detachShader', program, shader);
}

function restoreUniform(script: Script, { object, values }: SavedProgram, uniform: DefaultUniform): void {
  const { name, type, size, offset } = uniform;
  const words = values!.slice(offset, offset + size * type.components);
  if (words.every((word) => word === 0)) return;
  const location = script.makeScratch('getUniformLocation', object, name);
  if (type.kind === 'sampler') return void script.call('uniform1iv', location, new Int32Array(words.buffer));
  const { base, rows, columns } = type;
  const suffix = base === 'float' ? 'f' : base === 'uint' ? 'ui' : 'i';
  const list = new ARRAYS[suffix](words.buffer);
  if (columns === 1) script.call(`uniform${rows}${suffix}v`, location, list);
  else script.call(`uniformMatrix${columns === rows ? rows : `${columns}x${rows}`}fv`, location, false, list);
}

function restoreProgram(script: Script, program: SavedProgram, compiled: Compiled): void {
  const { object, linkedFrom, executable, shaders, attributeBindings, transformFeedback } = program;
  const linked = linkedFrom?.shaders.map((input) => compiled.get(input)!) ?? [];
  if (linkedFrom !== undefined) {
    for (const shader of linked) script.call('attachShader', object, shader);
    chooseVaryings(script, object, linkedFrom.transformFeedback);
    // Bindings can be the reason why a link failed.
    if (executable === null)
      for (const [name, at] of attributeBindings) script.call('bindAttribLocation', object, at, name);
    script.call('linkProgram', object).locations = attributeLocations(executable);
  }
  // The rest is for the next link, whose attributes get their locations in any case.
  for (const shader of linked) if (!shaders.some((it) => it === shader)) script.call('detachShader', object, shader);
  for (const shader of shaders) if (!linked.includes(shader)) script.call('attachShader', object, shader);
  if (transformFeedback !== linkedFrom?.transformFeedback) chooseVaryings(script, object, transformFeedback);
  if (executable === null) return;
  script.call('useProgram', object);
  for (const uniform of executable.linked.uniforms.active) restoreUniform(script, program, uniform);
  executable.linked.uniformBlocks.blocks.forEach(({ name }, index) => {
    const binding = program.blockBindings![index];
    if (binding !== 0) script.call('uniformBlockBinding', object, { block: name }, binding);
  });
}

function restoreLocations(script: Script): void {
  const { programs, locations } = script.checkpoint.objects;
  const owners = new Map(programs.map(({ executable, object }) => [executable, object]));
  let stranger: object | undefined;
  for (const location of locations) {
    const { executable, uniform, element } = location;
    const name = uniform.isArray ? uniform.name.replace(/\[0\]$/, `[${element}]`) : uniform.name;
    if (owners.has(executable)) {
      script.make(location, 'getUniformLocation', owners.get(executable), name);
      continue;
    }
    // It is of an earlier link, or of a program that is not in use. Any such location raises the same error.
    if (stranger === undefined) linkPlaceholder(script, (stranger = script.makeScratch('createProgram')));
    script.make(location, 'getUniformLocation', stranger, 'at');
  }
}

/** A program whose last link failed cannot be put to use. It can be in use from before, and is then left for last. */
function isInUseUnlinked({ checkpoint }: Script, { object, executable }: SavedProgram): boolean {
  return executable === null && object === checkpoint.bindings.program;
}

export function restorePrograms(script: Script, compiled: Compiled): void {
  const { programs, shaders } = script.checkpoint.objects;
  for (const program of programs) {
    script.make(program.object, 'createProgram');
    if (!isInUseUnlinked(script, program)) restoreProgram(script, program, compiled);
  }
  restoreLocations(script);
  // A deleted shader lives on while any program holds it, also one that is no part of the frame.
  for (const { object, deleted, isDestroyed } of shaders) {
    if (!deleted || isDestroyed || programs.some((program) => program.shaders.includes(object))) continue;
    script.call('attachShader', script.makeScratch('createProgram'), object);
  }
}

export function restoreProgramInUse(script: Script, compiled: Compiled): void {
  const { objects, bindings } = script.checkpoint;
  const unlinked = objects.programs.find((program) => isInUseUnlinked(script, program));
  if (unlinked !== undefined) linkPlaceholder(script, unlinked.object);
  script.call('useProgram', bindings.program);
  if (unlinked !== undefined) restoreProgram(script, unlinked, compiled);
  for (const { object, source, compiledFrom } of objects.shaders) {
    if (source !== (compiledFrom?.source ?? '')) script.call('shaderSource', object, source);
  }
}
