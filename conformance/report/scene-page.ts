// The review page of one scene: for each image that differs, its draws, their rules, and the two sides' pictures.
import { counted } from '../../support/messages.ts';
import type { Report, ReportEntry, Table } from '../../support/report/report.ts';
import type { CaseResult } from '../suites/run.ts';
import type { Setup } from '../validate/session.ts';
import type { DrawDifference, Validation } from '../validate/verdict.ts';
import { byImportance, drawsOf, findingOf } from './differences.ts';
import { entryOf, factsOf, picturesOf } from './report.ts';

/** The pictures of more images than this would make the page slow to open. */
const MOST_PICTURED = 24;

/** `inspector` is the address of the scene's inspector. */
function tableOf(differences: DrawDifference[], inspector: string): Table {
  const rows = byImportance(differences).map((row): Table['rows'][number] => {
    const { draw, lastDraw = draw, image, pixel, pixels } = row;
    const href = `${inspector}#draw=${lastDraw}${pixel === undefined ? '' : `&pixel=${pixel}`}`;
    const place = pixel === undefined ? '' : `(${pixel.join(', ')})`;
    return [drawsOf(row), image, findingOf(row), pixels, draw === null ? place : { text: `Inspect ${place}`, href }];
  });
  return { headings: ['Draw', 'Image', 'Rule', 'Pixels', 'First pixel'], rows };
}

export async function reportOnScene(
  result: Setup & CaseResult,
  { passes }: Validation,
  inspector: string,
  out: string,
): Promise<Report> {
  const differences = result.drawDifferences ?? [];
  const pictures = passes?.() ?? [];
  const images = [...new Set(byImportance(differences).map(({ image }) => image))].filter((name) =>
    pictures.some(({ image }) => image === name),
  );
  const entries = images.slice(0, MOST_PICTURED).map((name): ReportEntry => {
    const rows = differences.filter(({ image }) => image === name);
    const [isBroken, versions] = [
      rows.some(({ side }) => side !== undefined),
      pictures.filter(({ image }) => image === name),
    ];
    return {
      name,
      group: result.name,
      severity: 'notice',
      status: isBroken ? 'out of bounds' : 'within bounds',
      summary: `${counted(
        rows.reduce((sum, { pixels }) => sum + pixels, 0),
        'pixel',
      )}, from equal inputs`,
      table: tableOf(rows, inspector),
      pictures: versions.slice(0, MOST_PICTURED / 4).map(({ ours, reference }, at) => ({
        title: versions.length > 1 ? `pass ${at + 1} of ${versions.length}` : undefined,
        kind: 'straight',
        actual: { label: 'ours', image: ours },
        expected: { label: 'reference', image: reference },
      })),
    };
  });
  const whole: ReportEntry = {
    ...entryOf(result, result, out),
    group: result.name,
    isOpen: true,
    pictures: await picturesOf(result),
    ...(differences.length > 0 && { table: tableOf(differences, inspector) }),
  };
  return { title: `exact-gl validate ${result.name}`, facts: factsOf(result), entries: [whole, ...entries] };
}
