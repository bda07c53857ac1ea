// Loads a scene from a file: a module in JavaScript or TypeScript, or a recording.
import { readFile, stat } from 'node:fs/promises';
import { register } from 'node:module';
import { extname, parse, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeIssue, messageOf } from '../../support/messages.ts';
import { NotAScene, SceneError } from '../errors.ts';
import { checkFileSize, parseRecording } from '../recording/format.ts';
import { sceneOf } from '../recording/replay.ts';
import { surfaceSchema } from '../recording/schema.ts';
import { defineScene, type Scene, type SceneDefinition, type Surface } from '../scene.ts';

// Node has this from version 21 on, and PixiJS reads it as it loads.
// It is set on import, so that `golden` does not take it for something that a scene left behind.
globalThis.navigator ??= { userAgent: `Node.js/${parseInt(process.versions.node)}` } as Navigator;

export const MODULE_EXTENSION = /^\.[cm]?[jt]sx?$/i;

type Exports = Partial<Surface> & { default?: unknown };

let registering: Promise<void> | undefined;

/** Through tsx a scene may be TypeScript, or import it. */
async function registerHooks(): Promise<void> {
  (await import('tsx/esm/api')).register();
  register(`./module-hooks${extname(import.meta.url)}`, import.meta.url);
}

export async function importModule(path: string): Promise<Exports> {
  await (registering ??= registerHooks());
  return (await import(pathToFileURL(resolve(path)).href)) as Exports;
}

async function loadModule(path: string, name: string): Promise<Scene> {
  const exports = await importModule(path).catch((error: unknown) => {
    throw new SceneError(`${path} does not load: ${messageOf(error)}`, { cause: error });
  });
  if (typeof exports.default !== 'function') {
    const Kind = ['default', 'draw', 'size'].some((field) => field in exports) ? SceneError : NotAScene;
    throw new Kind(`${path} is not a scene. It must have: export default function draw(gl) { ... }`);
  }
  const surface = surfaceSchema.partial().safeParse({ ...exports });
  if (!surface.success) throw new SceneError(`${path}: export ${describeIssue(surface.error)}`);
  return defineScene({ ...surface.data, name, draw: exports.default as Scene['draw'] });
}

/** The scene takes the file's name without its extension. Any file that is not a module is read as a recording. */
export async function loadScene(path: string): Promise<Scene> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw new SceneError(`${path}: ${error.code === 'ENOENT' ? 'there is no such file.' : error.message}`);
  });
  if (stats.isDirectory()) throw new SceneError(`${path} is a folder. Name a scene module or a recording in it.`);
  const { name, ext } = parse(path);
  if (MODULE_EXTENSION.test(ext)) return loadModule(path, name);
  checkFileSize(stats.size, path);
  return sceneOf({ ...parseRecording(await readFile(path, 'utf8'), path), name });
}

/** The path of a scene module or a recording, what such a module exports, or an object with a `draw` function. */
export type SceneSource =
  string | (Partial<Omit<SceneDefinition, 'draw'>> & ({ draw: Scene['draw'] } | { default: Scene['draw'] }));

export async function sceneFrom(source: SceneSource, fallbackName: string): Promise<Scene> {
  if (typeof source === 'string') return loadScene(source);
  const {
    name = fallbackName,
    draw: named,
    default: draw = named,
  } = { ...source } as Partial<Scene & { default: Scene['draw'] }>;
  if (typeof draw !== 'function') {
    throw new TypeError(`${name} is not a scene. Give a path, a scene module, or an object with a function draw(gl).`);
  }
  return { ...source, ...defineScene({ ...source, name, draw }) };
}
