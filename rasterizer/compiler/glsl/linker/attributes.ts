// Gives each active attribute a location (OpenGL ES 3.0, section 2.12.5).
import type { Diagnostics } from '../diagnostics.ts';
import type { Limits } from '../options.ts';
import type { Attribute } from '../program.ts';
import type { Shader, Variable } from '../tree.ts';
import type { NumericType } from '../types.ts';
import { declared } from './interface.ts';

export function linkAttributes(
  vertex: Shader,
  bindings: ReadonlyMap<string, number>,
  limits: Limits,
  diagnostics: Diagnostics,
): Attribute[] {
  const owners = new Array<Variable | undefined>(limits.maxVertexAttribs).fill(undefined);
  const columns = (variable: Variable): number => (variable.type as NumericType).columns;

  const misplaced = new Set<Variable>();

  function obstacleTo(variable: Variable, location: number): string | undefined {
    const end = location + columns(variable);
    if (location < 0 || end > owners.length) {
      return `attribute '${variable.name}' does not fit in the ${owners.length} locations`;
    }
    for (let at = location; at < end; at++) {
      const owner = owners[at];
      if (owner !== undefined) return `attributes '${owner.name}' and '${variable.name}' share location ${at}`;
    }
    return undefined;
  }

  function place(variable: Variable, location: number): void {
    const obstacle = obstacleTo(variable, location);
    if (obstacle === undefined) owners.fill(variable, location, location + columns(variable));
    else {
      diagnostics.reportLinkError(obstacle);
      misplaced.add(variable);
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
    if (owners.includes(variable) || misplaced.has(variable)) continue;
    const hasRoom = (at: number): boolean =>
      owners.slice(at, at + columns(variable)).every((owner) => owner === undefined);
    place(
      variable,
      owners.findIndex((_, at) => hasRoom(at)),
    );
    // That the locations have run out is one error, however many attributes are left.
    if (misplaced.has(variable)) break;
  }
  return active.map((variable) => ({
    name: variable.name,
    variable,
    type: variable.type as NumericType,
    location: owners.indexOf(variable),
  }));
}
