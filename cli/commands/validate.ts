// `exact-gl validate`: draws one scene on both sides and compares.
import { basename } from 'node:path';
import { byImportance, drawsOf, findingOf } from '../../conformance/report/differences.ts';
import { findingsOf } from '../../conformance/report/report.ts';
import { reportOnScene } from '../../conformance/report/scene-page.ts';
import type { CaseResult } from '../../conformance/suites/run.ts';
import { validateWithScene, type ValidateSceneOptions } from '../../conformance/suites/suites.ts';
import { sampleCountsDiffer } from '../../conformance/validate/compare.ts';
import type { Setup } from '../../conformance/validate/session.ts';
import type {
  Comparison,
  DrawComparison,
  DrawDifference,
  Validation,
  Verdict,
} from '../../conformance/validate/verdict.ts';
import { inspectorPage } from '../../inspector/inspect.ts';
import { runSceneFile } from '../../scene/loading/run-file.ts';
import { isPage, pageWords } from '../../scene/page/options.ts';
import { labelOf } from '../../scene/page/urls.ts';
import { sceneOf } from '../../scene/recording/replay.ts';
import { command } from '../../support/command-line/launcher.ts';
import { asOperand } from '../../support/command-line/shell.ts';
import { stemIn } from '../../support/files/names.ts';
import { writeWholeFile } from '../../support/files/write-file.ts';
import { counted } from '../../support/messages.ts';
import { writeReviewPage } from '../../support/report/review-page.ts';
import { type Outcome, Status } from '../outcome.ts';
import { setupLines } from '../output/suite-report.ts';
import { table } from '../output/table.ts';
import { atMost, COORDINATES, labelled } from '../output/words.ts';

/** A scene that the reference cannot run has not passed. */
const STATUS: Record<Verdict, Outcome['status']> = {
  exact: Status.passed,
  allowed: Status.passed,
  wrong: Status.differences,
  undecided: Status.differences,
  skipped: Status.broken,
};

const MOST_LINES = 20;

/** Draws whose counts differ come first, so that a long table never hides them. */
function samplesTable(draws: DrawComparison[]): string[] {
  const differs = (draw: DrawComparison): number => Number(sampleCountsDiffer(draw));
  const shown = draws.toSorted((a, b) => differs(b) - differs(a)).slice(0, MOST_LINES);
  const rows = shown.map((entry) => {
    const { draw, method, samples, reason } = entry;
    return [
      draw,
      method,
      samples.ours ?? '-',
      samples.reference ?? '-',
      differs(entry) === 1 ? 'DIFFERS' : (reason ?? ''),
    ];
  });
  return [
    `\nSamples passed, in ${shown.length < draws.length ? `${shown.length} of ` : ''}${counted(draws.length, 'draw')}:`,
    table(['draw', 'call', 'ours', 'reference', ''], rows),
  ];
}

function differencesTable(differences: DrawDifference[]): string[] {
  const shown = byImportance(differences).slice(0, MOST_LINES);
  const rows = shown.map((row) => [drawsOf(row), row.image, row.pixels, findingOf(row)]);
  const part = shown.length < differences.length ? `, in ${shown.length} of ${differences.length} rows` : '';
  return [
    `\nWhat differs when each draw is given equal inputs${part}:`,
    table(['draw', 'image', 'pixels', 'rule'], rows),
  ];
}

/** The command that tells what exact-gl did at the first pixel that differs. */
function explainLines({ color, depth, stencil }: Comparison, sceneFile: string, words: string[]): string[] {
  const first = (color ?? depth ?? stencil)?.first;
  if (first === undefined) return [];
  const { line } = command('Explain', [
    'explain',
    asOperand(labelOf(sceneFile)),
    '--pixel',
    `${first.x},${first.y}`,
    ...words,
  ]);
  return [`\nTo see what happened at the first pixel that differs:\n  ${line}`];
}

/** A page is run only once the reference has said what it offers. */
async function validateFile(
  file: string,
  options: ValidateSceneOptions,
): Promise<Awaited<ReturnType<typeof validateWithScene>> & { faults: string[] }> {
  if (isPage(file)) {
    const validated = await validateWithScene(file, options);
    return { ...validated, faults: validated.scene.diagnosis!.faults };
  }
  const { scene, result, faults } = await runSceneFile(file, (loaded) => validateWithScene(loaded, options), options);
  return { ...result, scene, faults };
}

/** For a scene whose pictures have been written: its report, and the inspector that the report links to. */
async function writePages(result: Setup & CaseResult, validation: Validation, out: string): Promise<string[]> {
  const [report, inspector] = ['report', 'inspector'].map((kind) => `${stemIn(out, result.name)}.${kind}.html`);
  writeWholeFile(inspector, await inspectorPage(sceneOf(validation.recording)));
  await writeReviewPage(report, await reportOnScene(result, validation, encodeURIComponent(basename(inspector)), out));
  return [inspector, report];
}

export async function run(options: ValidateSceneOptions, sceneFile: string): Promise<Outcome> {
  const { scene, validation, result, faults } = await validateFile(sceneFile, options);
  // Some faults show only once everything has been waited for, and `Nothing was drawn` may have been the effect of one.
  result.warnings = [...faults, ...result.warnings.filter((warning) => !result.faults?.includes(warning))];
  if (faults.length > 0) result.faults = faults;
  if (result.files.length > 0) result.files.push(...(await writePages(result, validation, options.out!)));
  const {
    name,
    verdict,
    driver,
    reason,
    differingPixels,
    differences,
    drawDifferences = [],
    draws,
    warnings,
    files,
  } = result;
  const compared = verdict === 'exact' || differences.length > 0;
  const details = [...(verdict === 'skipped' || !compared ? [reason!] : []), ...(compared ? findingsOf(result) : [])];
  const text = [
    `${name}: ${verdict}${compared ? `, ${differingPixels} of ${scene.size[0] * scene.size[1]} pixels differ` : ''}`,
    `Reference: ${driver}`,
    ...setupLines(result),
    ...atMost(MOST_LINES, details).map((line) => `  ${line}`),
    ...labelled('Warning', warnings),
    ...(drawDifferences.length > 0
      ? differencesTable(drawDifferences)
      : compared && draws.length > 0
        ? samplesTable(draws)
        : []),
    ...(files.length > 0 ? [`\n${COORDINATES}`, ...files.map((file) => `Wrote ${file}`)] : []),
    ...explainLines(result, sceneFile, pageWords(options)),
  ].join('\n');
  return { status: STATUS[verdict], json: result, text };
}
