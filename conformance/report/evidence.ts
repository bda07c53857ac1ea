// Writes the files that show a difference and reproduce it.
import { imageOf } from '../../scene/frame-image.ts';
import { formatRecording } from '../../scene/recording/format.ts';
import { stemIn } from '../../support/files/names.ts';
import { writeWholeFile } from '../../support/files/write-file.ts';
import { writeComparison } from '../../support/image/difference-picture.ts';
import { moduleOf } from '../shrink/module.ts';
import type { Validation } from '../validate/verdict.ts';

export const RECORDING_SUFFIX = '.calls.jsonl';

/**
 * For a scene that differs, or that the reference failed on: the three pictures of its colour, those of depth and of
 * stencil where they differ, and its recording. Returns the paths.
 */
export function writeEvidence(folder: string, { name, comparison, recording, ours, reference }: Validation): string[] {
  if (comparison.verdict === 'exact' || (comparison.verdict === 'skipped' && comparison.drawDifferences === undefined))
    return [];
  const stem = stemIn(folder, name);
  const files: string[] = [];
  for (const buffer of ['color', 'depth', 'stencil'] as const) {
    if (reference === null || (buffer !== 'color' && comparison[buffer] === undefined)) continue;
    const [oursImage, referenceImage] = [imageOf(ours, buffer), imageOf(reference, buffer)];
    if (oursImage === null || referenceImage === null) continue;
    const bufferStem = buffer === 'color' ? stem : `${stem}.${buffer}`;
    files.push(...writeComparison(bufferStem, oursImage, referenceImage, buffer === 'depth'));
  }
  const recordingFile = stem + RECORDING_SUFFIX;
  writeWholeFile(recordingFile, formatRecording(recording));
  return [...files, recordingFile];
}

/** The smallest form of a scene that is still wrong. */
export interface Shrunk {
  draws: number;
  calls: number;
  /** The path of its scene module. */
  module: string;
}

/** Writes the same files as `NAME.shrunk.*`, and a scene module. */
export function writeShrunk(folder: string, validation: Validation): [Shrunk, files: string[]] {
  const { recording, ours } = validation;
  const name = `${validation.name}.shrunk`;
  const files = writeEvidence(folder, { ...validation, name });
  const module = `${stemIn(folder, name)}.mjs`;
  writeWholeFile(module, moduleOf(recording));
  return [{ draws: ours.draws.length, calls: recording.calls.length, module }, [...files, module]];
}
