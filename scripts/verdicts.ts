// `npm run verdicts [-- --reference chromium --filter REGEX]`: runs `exact-gl validate`, with default options, on each scene of
// examples/libraries/ and on each page that `npm run pages` has built, and prints a table. It fails if one is wrong or
// undecided, or is skipped for anything but a known fault of the driver.
import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { globSync } from 'tinyglobby';
import type { CaseResult } from '../conformance/suites/run.ts';

const HEADINGS = ['Scene', 'Verdict', 'Pixels that differ', 'Too wide', 'Seconds'];

const options = {
  reference: { type: 'string', default: 'headless-gl' },
  filter: { type: 'string', default: '' },
} as const;
const { values } = parseArgs({ options });
const pages = globSync('out/pages/*/*.html').sort();
if (pages.length === 0) throw new Error('The example pages have not been built. Run `npm run pages` first.');
const paths = [...globSync('examples/libraries/*.ts', { ignore: '**/*.test.ts' }).sort(), ...pages].filter((path) =>
  new RegExp(values.filter).test(path),
);

function printRow([name, ...cells]: (string | number)[]): void {
  console.log(
    `| ${[String(name).padEnd(19), ...cells.map((cell, at) => String(cell).padStart(HEADINGS[at + 1].length))].join(' | ')} |`,
  );
}

printRow(HEADINGS);
const results = paths.map((path) => {
  const start = performance.now();
  const words = ['validate', path, '--reference', values.reference, '--out', 'out/verdicts', '--json'];
  const { stdout, stderr } = spawnSync(process.execPath, ['dist/cli/index.js', ...words], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const result: CaseResult | undefined = stdout.includes('"verdict"') ? JSON.parse(stdout) : undefined;
  if (result === undefined) throw new Error(`${path} was not validated: ${stdout}${stderr}`);
  const { name, verdict, differingPixels, tooWide = [], reason } = result;
  const seconds = Math.round((performance.now() - start) / 1000);
  printRow([name, verdict, differingPixels, tooWide.reduce((sum, { pixels }) => sum + pixels, 0), seconds]);
  if (verdict !== 'exact' && verdict !== 'allowed') console.error(`${name}: ${reason}`);
  return result;
});
const passed = results.filter(
  ({ verdict, violations }) =>
    verdict === 'exact' || verdict === 'allowed' || (verdict === 'skipped' && violations !== undefined),
);
console.log(`\nOf ${results.length} scenes ${passed.length} pass, against ${results[0]?.driver}.`);
process.exitCode = passed.length === results.length && passed.length > 0 ? 0 : 1;
