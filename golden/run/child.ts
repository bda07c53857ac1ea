// The process in which scenes are loaded and drawn, one after another. It may be killed at any time.
import { createRequire, register } from 'node:module';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import createContext from '../../rasterizer/index.ts';
import { NotAScene, SceneError } from '../../scene/errors.ts';
import { imageOf } from '../../scene/frame-image.ts';
import { runSceneFile } from '../../scene/loading/run-file.ts';
import { render } from '../../scene/render.ts';
import { messageOf } from '../../support/messages.ts';
import { endWithParent } from '../../support/process/watchdog.ts';
import type { Capture } from '../store/capture.ts';

export type Drawing = (Capture | { error: string; stack: string[]; isHelper: boolean }) & {
  /** Whether it imported a package after another scene had, so that state kept in one may have reached it. */
  sharesPackages?: boolean;
};

/** A process is spent when the next scene could notice this one, or when it has grown large. */
export type Reply = Drawing & { isSpent: boolean };

/** Modules are never unloaded, and the garbage collector is in no hurry with the memory of old contexts. */
const MAX_RESIDENT_BYTES = 224 * 2 ** 20;
const STACK_LINES = 4;
/** A line of a stack trace that says nothing about the scene. */
const OWN_FRAME = /node:internal|[\\/](scene[\\/](render|faults|loading[\\/][\w-]+)|run[\\/]child)\.[jt]s:/;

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

function failure(error: unknown): Drawing {
  const thrown = error instanceof SceneError ? error.cause : error;
  const frames = thrown instanceof Error ? (thrown.stack?.match(/^ +at .*/gm) ?? []) : [];
  const stack = frames
    .filter((frame) => !OWN_FRAME.test(frame))
    .slice(0, STACK_LINES)
    .map((frame) => frame.trim().replace(/\?exact-gl-scene=\d+/, ''));
  return { error: messageOf(error), stack, isHelper: error instanceof NotAScene };
}

/** A scene that failed is not waited for, so what it left behind may still be running. */
async function draw(file: string): Promise<Reply> {
  try {
    const { scene, result, faults, hints, isBusy } = await runSceneFile(file, (loaded) =>
      render(loaded, createContext),
    );
    const isPremultiplied = scene.attributes.premultipliedAlpha !== false;
    return { image: imageOf(result, 'color'), isPremultiplied, faults, hints, isSpent: isBusy };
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
  const isSpent = reply.isSpent || !isClean || process.memoryUsage.rss() > MAX_RESIDENT_BYTES;
  const sharesPackages = earlierImports > 0 && Atomics.load(packageImports, 0) > earlierImports;
  send({ ...reply, isSpent, sharesPackages } satisfies Reply);
}

function giveUp(error: unknown): void {
  send({ ...failure(error), isSpent: true } satisfies Reply, () => process.exit());
}

endWithParent();
if (process.argv[2] === 'modules')
  register(`./fresh-modules${extname(import.meta.url)}`, import.meta.url, { data: packageImports });
process.on('uncaughtException', giveUp);
process.on('message', (file: string) => void answer(file));
send('ready');
