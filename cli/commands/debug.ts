// `exact-gl debug`: a shader's run at a pixel or for a vertex, or one of its values as a picture.
import { type DebugTarget, nonFinitePicture, runAt, variablePicture } from '../../inspector/debug/debug.ts';
import { formatRun } from '../../inspector/debug/text.ts';
import type { Range } from '../../inspector/debug/value-picture.ts';
import { number } from '../../inspector/history/wording.ts';
import { recordingOf } from '../../inspector/replay/recording-of.ts';
import type { PageOptions } from '../../page/options.ts';
import { runSceneFile } from '../../scene/loading/run-file.ts';
import { pageOptionsOf } from '../../scene/page/options.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import type { Bitmap } from '../../support/html/bitmap.ts';
import { writePng } from '../../support/image/png.ts';
import { counted } from '../../support/messages.ts';
import { type Outcome, Status } from '../outcome.ts';
import { destination } from '../output/destination.ts';
import { spelledOut } from '../output/spell-out.ts';
import { atMost, labelled } from '../output/words.ts';

interface Options extends PageOptions, DebugTarget {
  variable?: string;
  line?: number;
  range?: Range;
  nans?: boolean;
  out: string;
}

type Report = Omit<Outcome, 'status'>;

const MOST_LINES = 20;

function checkOptions({ pixel, draw, vertex, primitive, instance, variable, line, range, nans }: Options): void {
  const complaint = [
    pixel === undefined &&
      vertex === undefined &&
      variable === undefined &&
      !nans &&
      'Say what to debug: --pixel X,Y, --vertex N, --variable NAME or --nans.',
    (variable === undefined) !== (line === undefined) &&
      '--variable and --line go together, as in --variable normal --line 12.',
    range !== undefined && variable === undefined && '--range is for the picture of a --variable.',
    draw === undefined &&
      vertex === undefined &&
      (primitive ?? instance) !== undefined &&
      'A primitive or an instance is one of a draw. Add --draw N.',
  ].find(Boolean);
  if (typeof complaint === 'string') throw new Error(complaint);
}

function write({ width, height, data }: Bitmap, out: string, sceneFile: string, suffix: string): string {
  const file = destination(out, sceneFile, `.${suffix}.png`);
  writePng(file, { width, height, data: new Uint8Array(data.buffer) });
  return file;
}

function reportVariable(recording: Recording, options: Options, sceneFile: string): Report {
  const { variable, line, out } = options;
  const { picture, ...found } = variablePicture(recording, options, variable!, line!, options.range);
  const file = write(picture, out, sceneFile, 'variable');
  const [black, white, low, high] = [...found.range, ...found.extremes].map((value) => number(value));
  const text = [
    `Wrote ${file}: ${variable} at line ${line} of draw ${found.draw}, with ${black} as black and ${white} as white.`,
    found.pixels === 0
      ? 'No pixel that the draw wrote runs that line.'
      : `${counted(found.pixels, 'pixel')} ran that line, with values from ${low} to ${high}. Dark blue ones did not.`,
    ...(found.nonFinite > 0 ? [`${found.nonFinite} had a NaN or an infinity, and are magenta.`] : []),
  ];
  return { json: { name: recording.name, variable, line, ...found, file }, text: text.join('\n') };
}

function reportNonFinite(recording: Recording, options: Options, sceneFile: string): Report {
  const { picture, draw, lines } = nonFinitePicture(recording, options);
  const file = write(picture, options.out, sceneFile, 'nans');
  const listed = lines.map(
    (found) =>
      `draw ${found.draw}, line ${found.line}: ${counted(found.pixels, 'pixel')} (debug --draw ${found.draw} --pixel ${found.pixel.join()})`,
  );
  const text = [
    `Wrote ${file}: the framebuffer of draw ${draw}, in magenta where a fragment had a NaN or an infinity.`,
    ...(lines.length === 0 ? ['None had.'] : atMost(MOST_LINES, listed)),
  ];
  return { json: { name: recording.name, draw, lines, file }, text: text.join('\n') };
}

function reportRun(recording: Recording, options: Options): Report {
  const run = runAt(recording, options);
  return { json: run, text: formatRun(run) };
}

export async function run(options: Options, sceneFile: string): Promise<Outcome> {
  checkOptions(options);
  const { result: recording, faults } = await runSceneFile(
    sceneFile,
    (scene) => recordingOf(scene, {}),
    pageOptionsOf(options),
  );
  const report = options.nans ? reportNonFinite : options.variable === undefined ? reportRun : reportVariable;
  const { json, text } = report(recording, options, sceneFile);
  return {
    status: Status.passed,
    json: spelledOut({ ...json, faults }),
    text: [...labelled('Warning', faults), text].join('\n'),
  };
}
