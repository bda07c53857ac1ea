// The choices that the specification leaves to an implementation. The defaults are those of Mesa 22's llvmpipe.

export interface Rules {
  /** Window coordinates snap to a grid of 2^-subpixelBits pixels; from 4 to 8. */
  readonly subpixelBits: number;
  /** Which horizontal edge owns the samples that lie exactly on it. A left edge always owns its samples. */
  readonly horizontalEdge: 'bottom' | 'top';
  /** How many steps of a fixed-point depth buffer one unit of polygon offset is. */
  readonly polygonOffsetSteps: number;
  /** Whether a wide point or line is cut where the viewport ends. */
  readonly cutWidePrimitives: boolean;
}

export const DEFAULT_RULES: Rules = {
  subpixelBits: 8,
  horizontalEdge: 'bottom',
  polygonOffsetSteps: 2,
  cutWidePrimitives: true,
};

/** Completes the context option `rules`, and throws if it names no rule or gives one a value that it cannot have. */
export function resolveRules(chosen: Partial<Rules> = {}): Rules {
  const allowed: Record<keyof Rules, readonly unknown[]> = {
    subpixelBits: [4, 5, 6, 7, 8],
    horizontalEdge: ['bottom', 'top'],
    polygonOffsetSteps: [1, 2],
    cutWidePrimitives: [true, false],
  };
  for (const [name, value] of Object.entries(chosen)) {
    if (!Object.hasOwn(allowed, name)) {
      throw new TypeError(`There is no rule "${name}". The rules are ${Object.keys(allowed).join(', ')}.`);
    }
    const values = allowed[name as keyof Rules];
    if (!values.includes(value)) {
      throw new RangeError(`The rule "${name}" cannot be ${String(value)}. Use one of ${values.join(', ')}.`);
    }
  }
  return { ...DEFAULT_RULES, ...chosen };
}
