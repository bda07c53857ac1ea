// The recording of a scene, for the tools that work by replaying it.
import type { PageOptions } from '../../page/options.ts';
import createContext from '../../rasterizer/index.ts';
import { sceneFrom, type SceneSource } from '../../scene/loading/load.ts';
import { isPage } from '../../scene/page/options.ts';
import { record } from '../../scene/recording/record.ts';
import type { Recording } from '../../scene/recording/recording.ts';

/** Where only some of the scenes are pages, only those get the options. */
export function optionsForEach(sources: SceneSource[], options: PageOptions): PageOptions[] {
  return sources.map((source) => (isPage(source) || !sources.some(isPage) ? options : {}));
}

export async function recordingOf(source: SceneSource, options: PageOptions): Promise<Recording> {
  const scene = await sceneFrom(source, 'scene', options);
  // A page has been recorded as it ran, and its faults are known, so there is no need to draw it.
  if (scene.capture !== undefined && scene.diagnosis !== undefined) return { ...scene.capture, name: scene.name };
  return (await record(scene, createContext)).recording;
}
