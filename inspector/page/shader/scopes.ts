// The variables of a shader at one moment of its run.
import type { ShaderEvent, ShaderValue } from '../../../rasterizer/trace.ts';

export interface Scope {
  /** Of a function, or `globals`. */
  name: string;
  /** The last value of each, and the line that gave it. */
  variables: Map<string, { value: ShaderValue; line: number | null }>;
}

/** After the event `at`. The innermost call comes first. */
export function scopesAt(events: readonly ShaderEvent[], at: number): Scope[] {
  const scopeOf = (name: string): Scope => ({ name, variables: new Map() });
  const [globals, stack] = [scopeOf('globals'), [scopeOf('main')]];
  for (const event of events.slice(0, at + 1)) {
    // A run that was cut may go on inside calls that it does not list.
    while (stack.length <= event.depth) stack.push(scopeOf(event.function));
    stack.length = event.depth + 1;
    if (event.kind === 'call') {
      const variables = Object.entries(event.arguments).map(([name, value]) => [name, { value, line: null }] as const);
      stack.push({ name: event.name, variables: new Map(variables) });
    }
    if (event.kind !== 'assignment') continue;
    const { variables } = event.isGlobal ? globals : stack[event.depth];
    // It goes to the end of the list, and what was known of its parts is out of date.
    for (const name of variables.keys()) {
      if (name.startsWith(event.name) && /^([.[]|$)/.test(name.slice(event.name.length))) variables.delete(name);
    }
    variables.set(event.name, { value: event.value, line: event.line });
  }
  return [...stack.reverse(), globals].filter(({ variables }) => variables.size > 0);
}
