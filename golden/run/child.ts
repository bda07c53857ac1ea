// The process in which scenes are loaded and drawn, one after another. It may be killed at any time.
import { createRequire, register } from 'node:module';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { keepJournals } from '../../rasterizer/journal.ts';
import { NotAScene } from '../../scene/errors.ts';
import { renderSceneFile } from '../../scene/loading/run-file.ts';
import { endWithParent } from '../../support/process/watchdog.ts';
import { failure, hasGrownLarge, type Reply } from './drawing.ts';

/** What scenes patch to get repeatable pictures, or to pose as a browser. */
const SHARED: object[] = [globalThis, Math, Date, performance, process.env];

const packageImports = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

const send = process.send!.bind(process);
// A library that finds it would take this process for a worker of its own.
delete process.send;

/** Getters are left alone: Node's own load a module and then replace themselves. */
const LAZY = new Set(
  Reflect.ownKeys(globalThis).filter((key) => Object.getOwnPropertyDescriptor(globalThis, key)?.get),
);

/** This package loads some of its own files late, and is outside `node_modules` when it is linked or in a checkout. */
const OWN_PACKAGE = fileURLToPath(new URL('../../', import.meta.url));
const isUsersFile = (file: string): boolean => !file.includes('node_modules') && !file.startsWith(OWN_PACKAGE);

function sharedState(): unknown[] {
  const values = SHARED.flatMap((holder) =>
    Object.getOwnPropertyNames(holder).map(
      (key) => LAZY.has(key) || Object.getOwnPropertyDescriptor(holder, key)?.value,
    ),
  );
  const timers = process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout');
  const required = Object.keys(createRequire(import.meta.url).cache).filter(isUsersFile);
  return [process.cwd(), timers.length, required.length, ...values];
}

/** A scene that failed is not waited for, so what it left behind may still be running. */
async function draw(file: string): Promise<Reply> {
  try {
    const { isBusy, ...capture } = await renderSceneFile(file);
    return { ...capture, isSpent: isBusy };
  } catch (error) {
    return { ...failure(error), isSpent: !(error instanceof NotAScene) };
  }
}

async function answer(file: string): Promise<void> {
  const before = sharedState();
  const earlierImports = Atomics.load(packageImports, 0);
  // With the channel not counted, Node notices when the scene has nothing left to wait for.
  process.channel!.unref();
  const reply = await draw(file);
  process.channel!.ref();
  const after = sharedState();
  const isClean = after.length === before.length && after.every((value, at) => Object.is(value, before[at]));
  const isSpent = reply.isSpent || !isClean || hasGrownLarge();
  const sharesPackages = earlierImports > 0 && Atomics.load(packageImports, 0) > earlierImports;
  send({ ...reply, isSpent, sharesPackages } satisfies Reply);
}

function giveUp(error: unknown): void {
  send({ ...failure(error), isSpent: true } satisfies Reply, () => process.exit());
}

endWithParent();
keepJournals();
if (process.argv[2] === 'modules')
  register(`./fresh-modules${extname(import.meta.url)}`, import.meta.url, { data: packageImports });
process.on('uncaughtException', giveUp);
process.on('message', (file: string) => void answer(file));
send('ready');
