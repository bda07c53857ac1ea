// Ends a child process when its parent is gone, even if the parent was killed and the child is in an endless loop.
import { Worker } from 'node:worker_threads';
import { roomForWorkers } from '../../rasterizer/system.ts';

/** An orphan gets a new parent. This runs on a thread of its own, since the main one may never return. */
const WATCHDOG = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, 'SIGKILL'), 500)`;

/** Where no thread can be started, the child still works, and its parent's time limit still ends it if it hangs. */
export function endWithParent(): void {
  process.on('disconnect', () => process.exit());
  try {
    if (roomForWorkers() > 0) new Worker(WATCHDOG, { eval: true, execArgv: [] }).on('error', () => {}).unref();
  } catch {
    return;
  }
}
