// `npm run libraries [-- REGEX]`: validates the scenes of examples/libraries/ against headless-gl and prints a table.
// A scene fails if the reference cannot draw it, or if over 0.1% of its pixels differ by more than 2 in a channel.
import { globSync } from 'tinyglobby';
import { withSession } from '../conformance/validate/session.ts';
import { validate } from '../conformance/validate/validate.ts';
import type { Validation } from '../conformance/validate/verdict.ts';
import { loadScene } from '../scene/loading/load.ts';

const LARGEST_STEP = 2;
const LARGEST_SHARE = 0.001;
const HEADINGS = ['Scene', 'Calls', 'Draws', 'Equal counts', 'Pixels that differ', 'By more than 2', 'Verdict'];

function pixelsBeyond(steps: number, ours: Uint8Array, theirs: Uint8Array): number {
  const pixels = new Set<number>();
  for (const [at, value] of ours.entries()) if (!(Math.abs(value - theirs[at]) <= steps)) pixels.add(at >> 2);
  return pixels.size;
}

function printRow([name, ...cells]: (string | number)[]): void {
  const padded = cells.map((cell, at) => String(cell).padStart(HEADINGS[at + 1].length));
  console.log(`| ${[String(name).padEnd(19), ...padded].join(' | ')} |`);
}

/** Prints the scene's row, and says whether it passes. */
function report({ name, recording, comparison, ours, reference }: Validation): boolean {
  const { draws, differingPixels, verdict, reason } = comparison;
  const far = reference === null ? NaN : pixelsBeyond(LARGEST_STEP, ours.color, reference.color);
  const equalCounts = draws.filter(({ samples }) => samples.ours === samples.reference).length;
  printRow([name, recording.calls.length, draws.length, equalCounts, differingPixels, far, verdict]);
  if (verdict !== 'exact') console.error(`${name}: ${reason}`);
  return far <= LARGEST_SHARE * ours.width * ours.height;
}

const filter = new RegExp(process.argv[2] ?? '');
const paths = globSync('examples/libraries/*.ts', { ignore: '**/*.test.ts' }).filter((path) => filter.test(path));

await withSession({ strict: true }, async ({ reference, options }) => {
  let [exact, passed] = [0, 0];
  printRow(HEADINGS);
  printRow(['-'.repeat(19), ...HEADINGS.slice(1).map((heading) => ':'.padStart(heading.length, '-'))]);
  for (const path of paths.sort()) {
    const validation = await validate(await loadScene(path), reference, { ...options, findCause: false });
    if (report(validation)) passed++;
    if (validation.comparison.verdict === 'exact') exact++;
  }
  console.log(`\nOf ${paths.length} scenes ${passed} pass and ${exact} are exact, against ${reference.driver}.`);
  process.exitCode = passed === paths.length && passed > 0 ? 0 : 1;
});
