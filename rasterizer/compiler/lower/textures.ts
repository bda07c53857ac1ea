// The texture functions (GLSL ES 3.00, section 8.8), whose names spell out their arguments.
import type { Program, SamplerType, Stage } from '../glsl/index.ts';
import type { Node, TextureCall, Values } from '../ir/node.ts';
import type { Library } from './library.ts';
import { range } from './linear-algebra.ts';

const COORDINATES: Record<SamplerType['dimension'], number> = { '2D': 2, '3D': 3, Cube: 3, '2DArray': 3 };

export function textureFunction(
  library: Library,
  { program, stage }: { program: Program; stage: Stage },
  name: string,
  type: SamplerType,
  [[slot], position, ...rest]: readonly Values[],
  results: number,
): Node[] {
  const { graph } = library;
  const action = name === 'textureSize' ? 'size' : name.startsWith('texelFetch') ? 'fetch' : 'sample';
  let lod: TextureCall['lod'] = name.includes('Grad')
    ? 'gradient'
    : name.includes('Lod') || action !== 'sample'
      ? 'explicit'
      : 'implicit';
  const offsetAt = { implicit: 0, explicit: 1, gradient: 2 }[lod];
  const offset = name.endsWith('Offset') ? rest.splice(offsetAt, 1)[0] : undefined;
  if (lod === 'implicit' && stage === 'vertex') {
    lod = 'explicit';
    rest.push([graph.zero]);
  }

  const coordinates = action === 'size' ? 0 : COORDINATES[type.dimension];
  let operands: Values = position.slice(0, action === 'size' ? 1 : coordinates + Number(type.shadow));
  if (name.includes('Proj')) operands = library.call('project', [operands, position.slice(-1)]);
  if (action === 'fetch') operands = operands.map((operand, i) => graph.op('iadd', operand, offset?.[i] ?? graph.zero));

  const call: TextureCall = {
    action,
    coordinates,
    shadow: type.shadow,
    lod,
    offset: action === 'sample' ? offset?.map((node) => node.known as number) : undefined,
    slots: program.uniforms.samplers.flatMap((sampler, index) =>
      sampler.type === type && sampler[stage] ? [index] : [],
    ),
  };
  const lookup = graph.make('texture', [slot, ...operands, ...rest.flat()], call);
  return range(results).map((part) => graph.make('part', [lookup], part));
}
