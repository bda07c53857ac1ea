// A call as a capture holds it until it is written: with real arguments, and the context's own objects among them.
import type { Executable } from '../objects/program.ts';

export interface LoggedCall {
  method: string;
  args: unknown[];
  /** The extension object that has the method. */
  on?: object;
  /** The object that it returned. */
  result?: object;
  /** For `linkProgram`: where the attributes went. */
  locations?: Record<string, number>;
  /** Its result serves only to restore other objects. */
  isScratch?: boolean;
  /** For `resize`: the segment's start already has the drawing buffer that it makes. */
  isImplied?: boolean;
  /** Its data is of a kind that changes from frame to frame. */
  isChanging?: boolean;
}

export function attributeLocations(executable: Executable | null): Record<string, number> {
  return Object.fromEntries(executable?.linked.attributes.map(({ name, location }) => [name, location]) ?? []);
}
