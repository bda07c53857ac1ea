// A reference made of frames that headless-gl drew earlier, for machines on which it cannot run.
// The folder holds `reference.json`, with the driver and its capabilities, and one archive for each group of cases.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type Reference, Unsupported } from '../../../reference/reference.ts';
import type { Frame } from '../../../scene/frame.ts';
import { formatRecording } from '../../../scene/recording/format.ts';
import type { Recording } from '../../../scene/recording/recording.ts';
import { writeWholeFile } from '../../../support/files/write-file.ts';
import { groupOf } from '../../report/summary.ts';
import { type FrameArchive, packFrames, unpackFrames } from './frame-archive.ts';

/** The same folder whether this file runs from the source or from dist/. */
export const RECORDED_FRAMES = join(
  createRequire(import.meta.url).resolve('exact-gl/package.json'),
  '../golden/frames',
);

const MANIFEST = 'reference.json';
const ARCHIVE = '.frames';
const REMEDY = 'Run "npm run record-frames" in a checkout where headless-gl works.';

/** Covers every call and every byte of data, so any change to a case makes its frame stale. */
function keyOf(recording: Recording): string {
  return hash('sha256', formatRecording(recording), 'base64url');
}

/** Replaces the frames in `folder`. */
export async function saveRecordedReference(
  folder: string,
  { driver, capabilities }: Reference,
  drawn: { recording: Recording; frame: Frame }[],
): Promise<void> {
  const archives: Record<string, FrameArchive> = {};
  for (const { recording, frame } of drawn) {
    (archives[groupOf(recording.name) + ARCHIVE] ??= {})[recording.name] = { key: keyOf(recording), frame };
  }
  for (const [file, archive] of Object.entries(archives)) writeWholeFile(join(folder, file), packFrames(archive));
  writeWholeFile(join(folder, MANIFEST), `${JSON.stringify({ driver, capabilities }, null, 2)}\n`);
  for (const file of await readdir(folder)) {
    if (file.endsWith(ARCHIVE) && !(file in archives)) await rm(join(folder, file));
  }
}

/** A case with no frame, or with a stale one, is `skipped`. */
export async function openRecordedReference(folder = RECORDED_FRAMES): Promise<Reference> {
  const manifest = join(folder, MANIFEST);
  if (!existsSync(manifest)) throw new Error(`There are no recorded frames in ${folder}. ${REMEDY}`);
  const { driver, capabilities }: Reference = JSON.parse(await readFile(manifest, 'utf8'));

  const stored: FrameArchive = {};
  for (const file of (await readdir(folder)).filter((name) => name.endsWith(ARCHIVE))) {
    const path = join(folder, file);
    try {
      Object.assign(stored, unpackFrames(await readFile(path)));
    } catch (cause) {
      throw new Error(`${path} is cut off or damaged. Restore it from version control.`, { cause });
    }
  }

  return {
    driver,
    capabilities,
    async draw(recording) {
      if (!Object.hasOwn(stored, recording.name)) throw new Unsupported(`No frame of this case is recorded. ${REMEDY}`);
      const { key, frame } = stored[recording.name];
      if (key !== keyOf(recording))
        throw new Unsupported(`The recorded frame is stale: the case has changed. ${REMEDY}`);
      return frame;
    },
    async close() {},
  };
}
