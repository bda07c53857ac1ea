// Ends a page's script that never returns. Only another thread can notice one, and only V8's inspector can stop it.
import { hrtime } from 'node:process';
import { isMainThread, Worker } from 'node:worker_threads';
import { roomForWorkers } from '../../rasterizer/system.ts';
import { PageError } from '../clock/event-loop.ts';

/**
 * The thread's whole program. It is text, so that no build or loader has to find a file for it.
 * `state` holds a count of the progress made, and the limit in milliseconds, which is 0 while no page is running.
 */
const PROGRAM = `
const { parentPort, workerData: state } = require('node:worker_threads');
const CHECK_MS = 250;
let [progress, stalledMs] = [0, 0];
// Pausing can take longer than a short limit. A second report of one loop would end the next page.
let isInterrupting = false;

function interrupt() {
  isInterrupting = true;
  const session = new (require('node:inspector').Session)();
  const urls = new Map();
  session.connectToMainThread();
  session.on('Debugger.scriptParsed', ({ params }) => urls.set(params.scriptId, params.url));
  session.once('Debugger.paused', ({ params }) => {
    const places = params.callFrames.map(({ location: at }) => urls.get(at.scriptId) + ':' + (at.lineNumber + 1));
    const place = places.find((place) => /^(https?|blob|data):/.test(place));
    // What is not a page's code is never ended.
    const terminateOnResume = place !== undefined && Atomics.load(state, 0) === progress;
    if (terminateOnResume) parentPort.postMessage(place.replace(/^data:.*:/s, 'a data: URL:'));
    session.post('Debugger.resume', { terminateOnResume }, () => {
      session.disconnect();
      isInterrupting = false;
    });
  });
  session.post('Debugger.enable');
  session.post('Debugger.pause');
}

setInterval(() => {
  const [count, limit] = [Atomics.load(state, 0), Atomics.load(state, 1)];
  stalledMs = count === progress && limit > 0 && !isInterrupting ? stalledMs + CHECK_MS : 0;
  progress = count;
  if (stalledMs > 0 && stalledMs >= limit) {
    stalledMs = 0;
    interrupt();
  }
}, CHECK_MS);
`;

const state = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
const [PROGRESS, LIMIT] = [0, 1];

/** Those whose pages are running tasks. */
const busy = new Set<Watchdog>();
let thread: Worker | null | undefined;

/** The inspector reaches the main thread alone. Without the thread, pages still run. */
function startThread(): Worker | null {
  if (!isMainThread || roomForWorkers() < 1) return null;
  try {
    const worker = new Worker(PROGRAM, { eval: true, execArgv: [], workerData: state });
    worker.on('message', (place: string) => [...busy].forEach((watchdog) => watchdog.giveUp(place)));
    worker.on('error', () => undefined).unref();
    return worker;
  } catch {
    return null;
  }
}

export class Watchdog {
  /** In nanoseconds. */
  #busySince = 0;

  constructor(
    readonly seconds: number,
    private readonly stop: (error: PageError) => void,
  ) {}

  get isOverdue(): boolean {
    return Number(hrtime.bigint()) - this.#busySince > 1e9 * this.seconds;
  }

  setBusy(isBusy: boolean): void {
    this.#busySince = Number(hrtime.bigint());
    if (thread === undefined) thread = startThread();
    busy[isBusy ? 'add' : 'delete'](this);
    const limit = Math.max(0, ...[...busy].map(({ seconds }) => 1000 * seconds));
    Atomics.store(state, LIMIT, Math.min(limit, 2 ** 31 - 1));
    // Once a script is ended, the thread's message may be all that is left to wait for.
    thread?.[busy.size > 0 ? 'ref' : 'unref']();
    this.noteProgress();
  }

  noteProgress(): void {
    Atomics.add(state, PROGRESS, 1);
  }

  giveUp(place: string): void {
    const cause = `The page loops for ever: after ${this.seconds} s, a script was still running at ${place}.`;
    this.stop(new PageError(`${cause} If it only needs longer, raise --timeout.`));
  }
}
