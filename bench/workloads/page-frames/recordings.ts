// Keeps the recordings of the pages' frames. They hold the libraries' shaders, so they are made here and never committed.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { parseRecording } from '../../../scene/recording/format.ts';
import type { Recording } from '../../../scene/recording/recording.ts';
import { examplePages } from '../../pages/examples.ts';

const RECORDER = join(import.meta.dirname, `record${extname(import.meta.url)}`);

const fileOf = (page: string): string => join('out', 'page-frames', `${page}.jsonl`);

/** The page runs in a process of its own, so that it leaves nothing in this one and prints nothing among the results. */
export async function ensureRecording(page: string): Promise<void> {
  const file = fileOf(page);
  if (existsSync(file)) return;
  const [html] = examplePages(new RegExp(`^${page}$`));
  console.error(`Recording a frame of ${html} in ${file}`);
  const recorder = fork(RECORDER, [html, file], { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  const [status] = await once(recorder, 'exit');
  if (status !== 0) throw new Error(`${html} could not be recorded, for the reason above.`);
}

export function readRecording(page: string): Recording {
  return parseRecording(readFileSync(fileOf(page), 'utf8'), fileOf(page));
}
