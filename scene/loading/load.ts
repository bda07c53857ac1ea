// Loads a scene from a file: a module in JavaScript or TypeScript, or a recording.
import { readFile, stat } from 'node:fs/promises';
import { register } from 'node:module';
import { extname, parse, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeIssue, messageOf } from '../../support/messages.ts';
import { NotAScene, SceneError } from '../errors.ts';
import { checkPageOptions, type PageOptions } from '../../page/options.ts';
import { checkNoPageOptions, isPage, sceneNameOf } from '../page/options.ts';
import type { CapabilitiesByVersion } from '../page/record-page.ts';
import { isUrl, labelOf, parseUrl } from '../page/urls.ts';
import { parseRecording } from '../recording/format.ts';
import { checkFileSize } from '../recording/limits.ts';
import { sceneOf } from '../recording/replay.ts';
import { surfaceSchema } from '../recording/schema.ts';
import { defineScene, type Scene, type SceneDefinition, type Surface } from '../scene.ts';
import { withGlobalsAdvice } from './missing-global.ts';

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
    throw new SceneError(`${path} does not load: ${messageOf(withGlobalsAdvice(error))}`, { cause: error });
  });
  if (typeof exports.default !== 'function') {
    const Kind = ['default', 'draw', 'size'].some((field) => field in exports) ? SceneError : NotAScene;
    throw new Kind(`${path} is not a scene. It must have: export default function draw(gl) { ... }`);
  }
  const surface = surfaceSchema.partial().safeParse({ ...exports });
  if (!surface.success) throw new SceneError(`${path}: export ${describeIssue(surface.error)}`);
  return defineScene({ ...surface.data, name, draw: exports.default as Scene['draw'] });
}

export function checkUrl(source: string, options: PageOptions): void {
  if (parseUrl(source).protocol !== 'file:' && options.serve !== undefined) {
    throw new SceneError(`The option "serve" is for files, and ${labelOf(source)} has a server. Leave it out.`);
  }
  checkPageOptions(options);
}

/** Throws unless there is such a file, or it is a URL, and the options suit it. Returns a file's size in bytes. */
export async function checkSceneFile(path: string, options: PageOptions): Promise<number> {
  if (isUrl(path)) {
    checkUrl(path, options);
    return 0;
  }
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    const advice = /^(localhost|[\w.-]+:\d+)(\/|$)/.test(path) ? ` If it is a URL, write http://${path}` : '';
    throw new SceneError(`${path}: ${error.code === 'ENOENT' ? `there is no such file.${advice}` : error.message}`);
  });
  if (stats.isDirectory())
    throw new SceneError(`${path} is a folder. Name a page, a scene module or a recording in it.`);
  if (isPage(path)) checkPageOptions(options);
  else checkNoPageOptions(options, `${path} is not one`);
  return stats.size;
}

/**
 * The scene takes the file's name without its extension. Any file that is no module or page is read as a recording.
 * A page is run at once, with no more than `capabilities`, and its scene replays the frame of its picture.
 */
export async function loadScene(
  path: string,
  options: PageOptions = {},
  capabilities?: CapabilitiesByVersion,
): Promise<Scene> {
  const bytes = await checkSceneFile(path, options);
  if (isPage(path)) {
    const { recordPage } = await import('../page/record-page.ts');
    const { recording, diagnosis, history } = await recordPage(path, options, capabilities);
    return { ...sceneOf(recording), diagnosis, history };
  }
  const { name, ext } = parse(path);
  if (MODULE_EXTENSION.test(ext)) return loadModule(path, name);
  checkFileSize(bytes, path);
  return sceneOf({ ...parseRecording(await readFile(path, 'utf8'), path), name });
}

/** A page's URL, the path of a page, a scene module or a recording, what a scene module exports, or an object with a `draw` function. */
export type SceneSource =
  string | (Partial<Omit<SceneDefinition, 'draw'>> & ({ draw: Scene['draw'] } | { default: Scene['draw'] }));

export async function sceneFrom(source: SceneSource, fallbackName: string, options: PageOptions = {}): Promise<Scene> {
  if (typeof source === 'string') return loadScene(source, options);
  checkNoPageOptions(options, 'this scene is not one');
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

/** A scene that is known by its name, and that can be had once it is known what will replay it. */
export interface PendingScene {
  name: string;
  load(capabilities: CapabilitiesByVersion): Promise<Scene>;
}

/** Only a page has to wait. Any other scene is loaded now, and ignores the options. */
export async function pendingSceneFrom(
  source: SceneSource,
  fallbackName: string,
  options: PageOptions,
): Promise<PendingScene> {
  if (isPage(source)) {
    await checkSceneFile(source as string, options);
    return {
      name: sceneNameOf(source as string),
      load: (capabilities) => loadScene(source as string, options, capabilities),
    };
  }
  const scene = await sceneFrom(source, fallbackName);
  return { name: scene.name, load: async () => scene };
}
