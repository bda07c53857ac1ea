// A worker thread in Node: claims tasks for as long as the process lives. It never returns to its event loop.
import { deserialize } from 'node:v8';
import { receiveMessageOnPort, workerData } from 'node:worker_threads';
import { JobSlots } from './job-slots.ts';
import type { Message, WorkerData } from './messages.ts';
import { TaskTaker } from './task-taker.ts';

const { port, thread, jobSlots: buffer } = workerData as WorkerData;
const jobSlots = new JobSlots(buffer);
const taker = new TaskTaker(jobSlots, thread, deserialize, (error) => port.postMessage(error), readMessages);

function readMessages(): void {
  for (let received = receiveMessageOnPort(port); received !== undefined; received = receiveMessageOnPort(port)) {
    taker.receive(received.message as Message);
  }
}

for (;;) {
  const seen = jobSlots.wakeCount;
  for (let slot = taker.claim(); slot !== undefined; slot = taker.claim()) taker.runClaimed(slot);
  readMessages();
  jobSlots.waitForWake(seen);
}
