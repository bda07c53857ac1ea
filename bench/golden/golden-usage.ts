// Loaded into each process of the golden benchmark, where it logs what that process has used so far.
import { appendFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

export interface Usage {
  pid: number;
  isChild: boolean;
  cpuSeconds: number;
  peakBytes: number;
}

const send = process.send?.bind(process);

function log(): void {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
  const usage: Usage = { pid: process.pid, isChild: send !== undefined, cpuSeconds, peakBytes: maxRSS * 1024 };
  appendFileSync(process.env.USAGE_LOG!, `${JSON.stringify(usage)}\n`);
}

// A process that draws is killed when its work is done, so it logs before each reply.
if (send === undefined && isMainThread) process.on('exit', log);
if (send !== undefined) {
  process.send = (message: unknown): boolean => {
    log();
    return send(message);
  };
}
