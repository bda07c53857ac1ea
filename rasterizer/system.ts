// What the system allows this process, for the tools that start threads and processes. The package does not export it.
import { availableParallelism } from 'node:os';
import { cpuQuota } from './device/scheduling/threads/system-limits.ts';

export { roomForWorkers } from './device/scheduling/threads/system-limits.ts';

/** The machine's cores, or fewer if a container has a quota. */
export function usableCores(): number {
  return Math.min(availableParallelism(), cpuQuota());
}
