// Gives a page's dedicated workers this script too. A worker is started on a Blob of ours, which runs the script and then
// loads the page's.
import type { Agent } from '../agent.ts';
import { blobAt } from '../blob-urls.ts';
import type { Program } from '../program.ts';
import { wrapConstructor, wrapMethod } from '../wrap.ts';
import { openEnvelopes, postWithNotes } from './envelope.ts';
import { Link } from './link.ts';
import { restoreLocation } from './location.ts';

const JAVASCRIPT = { type: 'text/javascript' };

const BLOCKED =
  "The page's Content-Security-Policy blocks the blob: URLs from which exact-gl starts workers. Add blob: to its " +
  'worker-src and script-src. Under Playwright, set bypassCSP: true instead.';

const LINKS = new WeakMap<Worker, Link>();

/** Undefined for what the browser will refuse anyway. */
function scriptUrlOf({ global, isWindow }: Agent, given: unknown): string | undefined {
  const base = isWindow ? global.document.baseURI : global.location.href;
  if (!global.URL.canParse(`${given}`, base)) return undefined;
  const { href, origin, protocol } = new global.URL(`${given}`, base);
  return origin === global.origin || protocol === 'data:' ? href : undefined;
}

function wrapWorkers(agent: Agent, program: Program): void {
  const { global, options } = agent;
  const { Blob, URL } = global;
  const { createObjectURL } = URL;
  const { postMessage } = global.Worker.prototype;

  wrapConstructor(global, 'Worker', (construct, _, args) => {
    const url = args.length === 0 ? undefined : scriptUrlOf(agent, args[0]);
    if (url === undefined) return construct();
    const blobUrls: string[] = [];
    const urlOf = (...parts: BlobPart[]): string =>
      blobUrls[blobUrls.push(createObjectURL(new Blob(parts, JAVASCRIPT))) - 1];
    const blob = blobAt(url);
    const ownUrl = blob === undefined ? url : urlOf(blob);
    const own = JSON.stringify(ownUrl);
    const isModule = (args[1] as WorkerOptions | null | undefined)?.type === 'module';
    const heldScript = options.clock ? { url: ownUrl, isModule } : undefined;
    const ours = program.parts({ options, workerUrl: url, heldScript });
    const loading = (): BlobPart[] =>
      isModule ? [`import "${urlOf(...ours)}"; import ${own};`] : [...ours, `importScripts(${own});`];
    const main = urlOf(...(heldScript === undefined ? loading() : ours));

    const worker = construct(args.with(0, main)) as Worker;
    const link = new Link(agent, worker, postMessage.bind(worker));
    openEnvelopes(worker);
    LINKS.set(worker, link);
    agent.workers.add(link);
    link.onEnd(() => {
      agent.workers.delete(link);
      for (const blobUrl of blobUrls) URL.revokeObjectURL(blobUrl);
    });
    // A worker that cannot start gives a plain event. One whose code throws gives an `ErrorEvent`, and lives on.
    worker.addEventListener('error', (event) => 'message' in event || link.end(), { capture: true });
    for (const listener of agent.workerListeners) listener(worker, link, url);
    return worker;
  });
  wrapMethod<Worker>(global.Worker.prototype, 'postMessage', (call, worker, args) =>
    LINKS.has(worker) ? postWithNotes(call, args, LINKS.get(worker)!) : call(),
  );
  wrapMethod<Worker>(global.Worker.prototype, 'terminate', (call, worker) => {
    call();
    LINKS.get(worker)?.end();
  });
  agent.handle('closed', (from) => from.end());
  global.addEventListener('securitypolicyviolation', ({ blockedURI, disposition, effectiveDirective }) => {
    if (disposition === 'enforce' && blockedURI === 'blob' && /^(worker|script)-src/.test(effectiveDirective))
      agent.addFault(BLOCKED);
  });
}

function joinParent(agent: Agent, url: string): void {
  const { global } = agent;
  const scope = global as unknown as Worker;
  const parent = (agent.parent = new Link(agent, scope, scope.postMessage.bind(scope)));
  openEnvelopes(scope);
  restoreLocation(agent, url);
  wrapMethod(scope, 'postMessage', (call, _, args) => postWithNotes(call, args, parent));
  wrapMethod(scope, 'close', (call) => {
    // The task goes on after `close`, and what it still posts must arrive.
    global.queueMicrotask(() => parent.tell('closed'));
    call();
  });
}

/** `workerUrl` is given in a worker that this script has started. */
export function installWorkers(agent: Agent, program: Program, workerUrl: string | undefined): void {
  if (workerUrl !== undefined) joinParent(agent, workerUrl);
  if ('Worker' in agent.global) wrapWorkers(agent, program);
}
