// Hands a texture node's operands to the sampler of its slot.
import type { LevelOfDetail, Sampler, ShaderEnvironment } from '../environment.ts';
import type { Node, TextureCall } from '../ir/node.ts';
import { Int4, Variable, type Vector, when } from '../wasm/index.ts';

function lookUp(sampler: Sampler, node: Node, operands: readonly Int4[]): readonly Vector[] {
  const call = node.detail as TextureCall;
  if (call.action === 'size') return sampler.size(operands[0]);
  if (call.action === 'fetch') return sampler.fetch(operands.slice(0, -1), operands[call.coordinates]);
  const rest = operands.map((operand) => operand.asFloat4());
  const coordinates = rest.splice(0, call.coordinates);
  const reference = call.shadow ? rest.shift() : undefined;
  const lods: Record<TextureCall['lod'], LevelOfDetail> = {
    implicit: { kind: 'implicit', bias: rest.at(0) },
    explicit: { kind: 'explicit', level: rest[0], isUniform: !node.args[node.args.length - 1].varies },
    gradient: { kind: 'gradient', dx: rest.slice(0, rest.length / 2), dy: rest.slice(rest.length / 2) },
  };
  return sampler.sample({ coordinates, reference, lod: lods[call.lod], offset: call.offset });
}

export function emitLookup(
  environment: Pick<ShaderEnvironment, 'sampler'>,
  node: Node,
  [slot, ...operands]: readonly Int4[],
): readonly Vector[] {
  if (slot.known !== undefined) return lookUp(environment.sampler(slot.known), node, operands);
  // GLSL ES 1.00 lets a loop's counter pick from an array of samplers.
  const results = [0, 1, 2, 3].map(() => new Variable(Int4.of(0)));
  for (const candidate of (node.detail as TextureCall).slots) {
    const chosen = slot.eq(candidate);
    when(chosen.any(), () =>
      lookUp(environment.sampler(candidate), node, operands).forEach(
        (value, i) => (results[i].value = chosen.select(value.asInt4(), results[i].value)),
      ),
    );
  }
  return results.map(({ value }) => value);
}
