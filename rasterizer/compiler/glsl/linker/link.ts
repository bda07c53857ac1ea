// Links a vertex shader and a fragment shader into a program.
import type { Diagnostics } from '../diagnostics.ts';
import { DEFAULT_LIMITS, type LinkOptions } from '../options.ts';
import type { FragmentOutput, Program, ProgramFlags } from '../program.ts';
import type { Shader } from '../tree.ts';
import { elementCount, elementType, type NumericType, type StructType } from '../types.ts';
import { linkAttributes } from './attributes.ts';
import { linkUniformBlocks } from './blocks.ts';
import { findCaptures, layOutFeedback } from './feedback.ts';
import { builtIn, declared } from './interface.ts';
import { linkUniforms } from './uniforms.ts';
import { linkVaryings } from './varyings.ts';

const PER_SAMPLE_INPUTS = ['gl_SampleID', 'gl_SamplePosition'];

/** Uniforms and the members of blocks with no instance name share one namespace in a program. */
function checkNamespace(vertex: Shader, fragment: Shader, diagnostics: Diagnostics): void {
  const owners = new Map<string, string>();
  function claim(name: string, owner: string): void {
    const earlier = owners.get(name) ?? owner;
    if (earlier !== owner) diagnostics.reportLinkError(`'${name}' is both ${earlier} and ${owner}`);
    owners.set(name, owner);
  }
  for (const shader of [vertex, fragment]) {
    for (const { name } of declared(shader, 'uniform')) claim(name, 'a uniform');
    for (const { type } of declared(shader, 'block').filter(({ name }) => name === '')) {
      for (const { name } of (type as StructType).fields) claim(name, `a member of block '${type.name}'`);
    }
  }
}

function fragmentOutputs(fragment: Shader): FragmentOutput[] {
  return fragment.interface
    .filter(({ storage, name }) => storage === 'out' && name !== 'gl_FragDepth' && name !== 'gl_SampleMask')
    .filter((variable) => !variable.builtIn || fragment.staticallyUsed.has(variable))
    .map((variable) => ({
      name: variable.name,
      variable,
      type: elementType(variable.type) as NumericType,
      location: variable.location ?? 0,
      size: elementCount(variable.type),
      isArray: variable.type.kind === 'array',
      staticallyUsed: fragment.staticallyUsed.has(variable),
      broadcast: variable.name === 'gl_FragColor' && fragment.extensions.has('GL_EXT_draw_buffers'),
    }))
    .sort((a, b) => a.location - b.location);
}

function programFlags(vertex: Shader, fragment: Shader): ProgramFlags {
  function uses(shader: Shader, name: string): boolean {
    const variable = builtIn(shader, name);
    return variable !== undefined && shader.active.has(variable);
  }
  return {
    usesDiscard: fragment.usesDiscard,
    writesFragDepth: uses(fragment, 'gl_FragDepth'),
    writesSampleMask: uses(fragment, 'gl_SampleMask'),
    shadesEachSample: fragment.interface.some(
      (variable) =>
        variable.sampling === 'sample' ||
        (PER_SAMPLE_INPUTS.includes(variable.name) && fragment.staticallyUsed.has(variable)),
    ),
    readsSampleMask: uses(fragment, 'gl_SampleMaskIn'),
    readsFragCoord: uses(fragment, 'gl_FragCoord'),
    readsVertexID: uses(vertex, 'gl_VertexID'),
    readsInstanceID: uses(vertex, 'gl_InstanceID'),
    readsDepthRange: uses(vertex, 'gl_DepthRange') || uses(fragment, 'gl_DepthRange'),
  };
}

/** Each part reports its errors and goes on. The result is then incomplete, and must not be used. */
export function link(
  vertex: Shader,
  fragment: Shader,
  options: LinkOptions,
  diagnostics: Diagnostics,
): Program | undefined {
  if (vertex.version !== fragment.version) {
    diagnostics.reportLinkError('the two shaders are in different versions of GLSL ES');
    return undefined;
  }
  checkNamespace(vertex, fragment, diagnostics);
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const captures = findCaptures(vertex, options.transformFeedback?.varyings ?? [], diagnostics);
  const captured = captures.flatMap(({ variable }) => variable ?? []);
  const varyings = linkVaryings(vertex, fragment, captured, limits, diagnostics);
  const outputs = fragmentOutputs(fragment);
  return {
    vertex,
    fragment,
    views: vertex.views,
    attributes: linkAttributes(vertex, options.attributeBindings ?? new Map(), limits, diagnostics),
    varyings,
    uniforms: linkUniforms(vertex, fragment, limits, diagnostics),
    uniformBlocks: linkUniformBlocks(vertex, fragment, limits, diagnostics),
    outputs: outputs.filter(({ variable }) => !variable.secondary),
    secondaryOutput: outputs.find(({ variable }) => variable.secondary),
    transformFeedback: layOutFeedback(
      captures,
      options.transformFeedback?.mode ?? 'interleaved',
      varyings,
      limits,
      diagnostics,
    ),
    flags: programFlags(vertex, fragment),
  };
}
