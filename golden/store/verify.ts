// Holds one picture to its baseline. The command and the test runners' assertions all come through here.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import type { Change } from '../../scene/changes/compare.ts';
import { describeGroup, groupChanges } from '../../scene/changes/wording.ts';
import type { Capture } from '../../scene/faults.ts';
import { writeWholeFile } from '../../support/files/write-file.ts';
import type { ImageDifference } from '../../support/image/compare.ts';
import { differencePicture } from '../../support/image/difference-picture.ts';
import { type Image, isSameSize } from '../../support/image/image.ts';
import { decodePng, encodePng } from '../../support/image/png.ts';
import { counted, messageOf } from '../../support/messages.ts';
import { changesSince, withDigest } from './digest.ts';
import { ownershipOf, withOrigin } from './origin.ts';
import { encodeBaseline, locateBaseline, stemOf } from './store.ts';
import { differenceBeyond, overlookedPixels, type Tolerance } from './tolerance.ts';

export interface VerifyOptions {
  dir: string;
  /** Where the pictures of a mismatch go. */
  out: string;
  tolerance: Tolerance;
  /** Which baselines may be written. One that matches never is. */
  write: 'none' | 'missing' | 'all';
  /** The file that drew the picture, where there is one. */
  scene?: string;
}

export interface Verification {
  /** `faulty` is a picture with a fault behind it that no baseline vouches for. */
  status: 'passed' | 'added' | 'updated' | 'changed' | 'missing' | 'unreadable' | 'faulty';
  baseline: string;
  /** What went wrong as the picture was drawn, or may have. Each can have several lines, and they are shown first. */
  causes?: string[];
  /** One line on how the picture and its baseline differ, or differed. */
  reason?: string;
  difference?: ImageDifference;
  /** How the draws differ from the baseline's. Absent unless the pictures differ and both have a digest. */
  changes?: Change[];
  /** As PNG files. */
  pictures: { baseline?: Buffer; actual?: Buffer; overlooked?: Buffer; isPremultiplied?: boolean };
  /** What was written to `out`. */
  files: string[];
}

type Finding = Pick<Verification, 'status' | 'reason' | 'difference' | 'changes'> & {
  expected?: Image;
  overlooked?: Image;
};

/** The command adds the inspector to the pictures of a failure. */
export const INSPECTOR_SUFFIX = '.inspector.html';
const MOST_CAUSES = 5;

const sizeOf = ({ width, height }: Image): string => `${width}x${height}`;

function examine(actual: Image, baseline: string, tolerance: Tolerance): Finding {
  if (!existsSync(baseline)) return { status: 'missing', reason: `There is no baseline ${baseline}.` };
  let expected: Image;
  try {
    expected = decodePng(readFileSync(baseline), baseline);
  } catch (error) {
    const reason = messageOf(error);
    return { status: 'unreadable', reason: reason.includes(baseline) ? reason : `Cannot read ${baseline}: ${reason}.` };
  }
  if (!isSameSize(actual, expected)) {
    const reason = `The size differs: the picture is ${sizeOf(actual)}, and ${baseline} is ${sizeOf(expected)}.`;
    return { status: 'changed', reason, expected };
  }
  if (Buffer.compare(actual.data, expected.data) === 0) return { status: 'passed' };
  const overlooked = overlookedPixels(actual, expected, tolerance);
  const difference = differenceBeyond(actual, expected, overlooked);
  const { pixels: budget = 0 } = tolerance;
  if (difference === null || difference.pixels <= budget) {
    return { status: 'passed', reason: `It differs from ${baseline}, within the tolerance.` };
  }
  const share = `${difference.pixels} of ${actual.width * actual.height} pixels`;
  const reason = `${share} ${difference.pixels === 1 ? 'differs' : 'differ'} from ${baseline}`;
  return {
    status: 'changed',
    reason: budget > 0 ? `${reason}, and ${budget} may.` : `${reason}.`,
    difference,
    expected,
    overlooked,
  };
}

export function matchesBaseline(
  name: string,
  image: Image,
  { dir, tolerance }: Pick<VerifyOptions, 'dir' | 'tolerance'>,
): boolean {
  return examine(image, `${stemOf(dir, name)}.png`, tolerance).status === 'passed';
}

/** Also removes an earlier run's pictures of this name, so that none is taken for this run's. */
function writeEvidence(stem: string, pictures: Record<string, Buffer | undefined>): string[] {
  rmSync(stem + INSPECTOR_SUFFIX, { force: true });
  return ['baseline', 'actual', 'difference'].flatMap((role) => {
    const [path, picture] = [`${stem}.${role}.png`, pictures[role]];
    if (picture === undefined) rmSync(path, { force: true });
    else writeWholeFile(path, picture);
    return picture === undefined ? [] : [path];
  });
}

function writeBaseline(baseline: string, png: Buffer, scene: string | undefined): void {
  writeWholeFile(baseline, scene === undefined ? png : withOrigin(png, baseline, scene));
}

/** Keeps a scene from replacing another's baseline, and lets one that has moved take its own along. */
function checkOwnership(baseline: string, scene: string, isEqual: boolean, write: VerifyOptions['write']): void {
  if (isEqual && write !== 'all') return;
  const claim = ownershipOf(baseline, scene);
  if (isEqual && claim === 'orphaned') writeBaseline(baseline, readFileSync(baseline), scene);
  if (isEqual || typeof claim === 'string') return;
  throw new Error(
    `${baseline} is the baseline of ${claim.owner}, and ${scene} draws another picture. ` +
      'Rename one, give each a --dir of its own, or let names include their folders with --root.',
  );
}

export function verify(name: string, capture: Capture, options: VerifyOptions): Verification {
  const { dir, out, tolerance, write, scene } = options;
  const { image: actual, isPremultiplied, faults, hints, digest } = capture;
  const baseline = locateBaseline(dir, name);
  const stem = stemOf(out, name);
  const { expected, overlooked, ...finding } = examine(actual, baseline, tolerance);
  if (scene !== undefined) checkOwnership(baseline, scene, finding.status === 'passed', write);
  const causes = finding.status === 'passed' ? faults : [...faults, ...hints];
  const common = { baseline, ...(causes.length > 0 && { causes }) };
  if (finding.status === 'passed') return { ...finding, ...common, pictures: {}, files: writeEvidence(stem, {}) };

  const pair = { baseline: expected && encodePng(expected), actual: encodePng(actual) };
  const pictures = { ...pair, overlooked: overlooked && encodePng(overlooked), isPremultiplied };
  const changes = finding.status === 'changed' && digest !== undefined && changesSince(readFileSync(baseline), digest);
  if (Array.isArray(changes)) finding.changes = changes;
  if (faults.length > 0) finding.status = 'faulty';
  else if (write === 'all' || (write === 'missing' && finding.status === 'missing')) {
    const png = encodeBaseline(baseline, actual);
    writeBaseline(baseline, digest === undefined ? png : withDigest(png, digest), scene);
    const written: Finding = finding.status === 'missing' ? { status: 'added' } : { ...finding, status: 'updated' };
    return { ...written, ...common, pictures, files: writeEvidence(stem, {}) };
  }
  const isPair = expected !== undefined && isSameSize(actual, expected);
  const difference = isPair ? encodePng(differencePicture(actual, expected, overlooked)) : undefined;
  return { ...finding, ...common, pictures, files: writeEvidence(stem, { ...pair, difference }) };
}

export const HOW_TO_FIX =
  'A picture with a fault behind it is never stored. Mend the cause; if a GL error is meant, read it with getError.';

/** In the order of the draws. A new order comes last, since libraries sort their draws by what has changed. */
export const causesAmong = (changes: readonly Change[]): Change[][] =>
  groupChanges(changes).sort((a, b) => Number(a[0].name === 'order') - Number(b[0].name === 'order'));

export function describeChanges(changes: readonly Change[] | undefined): string[] {
  if (changes?.length === 0) {
    return [
      "Cause: not in this frame's draws, which are as the baseline's. It may be an earlier frame, or another version of exact-gl.",
    ];
  }
  const lines = causesAmong(changes ?? []).map((group) => `Changed: ${describeGroup(group)}`);
  return lines.length <= MOST_CAUSES
    ? lines
    : [...lines.slice(0, MOST_CAUSES), `and ${counted(lines.length - MOST_CAUSES, 'more change')}`];
}

export function describeDifference(difference: ImageDifference | undefined): string[] {
  if (difference === undefined) return [];
  const { largest, box, first } = difference;
  return [
    `Largest difference: ${['red', 'green', 'blue', 'alpha'].map((name, at) => `${name} ${largest[at]}`).join(', ')}`,
    `Bounding box: ${box.width}x${box.height} at ${box.x},${box.y} from the bottom left`,
    `First pixel: ${first.x},${first.y} is [${first.actual.join(', ')}], and the baseline has [${first.expected.join(', ')}]`,
  ];
}
