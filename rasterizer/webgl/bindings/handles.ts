// Users never hold an object's state, only an empty handle to it. So they can hang their own properties on a buffer
// or a texture, such as `size` or `width`, without changing it.

type StateClass = abstract new (...args: never[]) => object;

/** The state behind a handle. */
export abstract class ObjectState {
  /** Made when a call first returns the object. */
  handle: Handle | undefined;
}

/** Passes on the argument of a constructor. Users who call one, as WebGL forbids, have none to give. */
export function requireInternalArgument<T>(argument: T | undefined): T {
  if (argument === undefined) throw new TypeError('Illegal constructor. WebGL objects come from a canvas or context.');
  return argument;
}

class Handle {
  #state: ObjectState;

  constructor(state: ObjectState) {
    this.#state = requireInternalArgument(state);
  }

  static stateOf(value: unknown): ObjectState | undefined {
    return typeof value === 'object' && value !== null && #state in value ? value.#state : undefined;
  }

  /** Puts other state behind a handle. */
  static redirect(handle: Handle, state: ObjectState): void {
    handle.#state = state;
  }
}

export const { stateOf, redirect } = Handle;

const handleClasses = new Map<unknown, typeof Handle>();

/** The class that users see for a class of state. */
export function handleClassOf(type: StateClass): typeof Handle {
  if (!handleClasses.has(type)) handleClasses.set(type, class extends Handle {});
  return handleClasses.get(type)!;
}

/** What a call returns, with handles in place of state. */
export function toHandles(result: unknown): unknown {
  if (typeof result !== 'object') return result;
  if (result instanceof ObjectState)
    return (result.handle ??= new (handleClassOf(result.constructor as StateClass))(result));
  return Array.isArray(result) ? result.map(toHandles) : result;
}
