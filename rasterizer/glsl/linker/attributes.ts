// Gives each active attribute a location (OpenGL ES 3.0, section 2.12.5).
import type { Limits } from '../options.ts';
import type { Attribute } from '../program.ts';
import type { Shader, Variable } from '../tree.ts';
import type { NumericType } from '../types.ts';
import { declared, refuse } from './interface.ts';

export function linkAttributes(vertex: Shader, bindings: ReadonlyMap<string, number>, limits: Limits): Attribute[] {
  const owners = new Array<Variable | undefined>(limits.maxVertexAttribs).fill(undefined);
  const columns = (variable: Variable): number => (variable.type as NumericType).columns;

  function place(variable: Variable, location: number): void {
    const end = location + columns(variable);
    if (location < 0 || end > owners.length)
      refuse(`attribute '${variable.name}' does not fit in the ${owners.length} locations`);
    for (let at = location; at < end; at++) {
      const owner = owners[at];
      if (owner !== undefined) refuse(`attributes '${owner.name}' and '${variable.name}' share location ${at}`);
      owners[at] = variable;
    }
  }

  const inputs = declared(vertex, 'in');
  const active = inputs.filter((variable) => vertex.active.has(variable));
  // GLSL ES 3.00 forbids aliasing even between attributes that nothing reads.
  for (const variable of vertex.version === 300 ? inputs : inputs.filter((input) => vertex.staticallyUsed.has(input))) {
    const location = variable.location ?? bindings.get(variable.name);
    if (location !== undefined) place(variable, location);
  }
  for (const variable of active) {
    if (owners.includes(variable)) continue;
    const hasRoom = (at: number): boolean =>
      owners.slice(at, at + columns(variable)).every((owner) => owner === undefined);
    place(
      variable,
      owners.findIndex((_, at) => hasRoom(at)),
    );
  }
  return active.map((variable) => ({
    name: variable.name,
    variable,
    type: variable.type as NumericType,
    location: owners.indexOf(variable),
  }));
}
