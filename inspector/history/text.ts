// A pixel's history as text.
import { trailLines } from '../debug/text.ts';
import type { TrailStop } from '../debug/trail.ts';
import { imageName } from '../debug/wording.ts';
import type { History } from './history.ts';
import { describe, framebufferName, type Row, vector } from './wording.ts';

export interface Explanation extends History {
  /** From the pixel back through the passes that it comes from. Empty if the pixel is outside the final picture. */
  trail: TrailStop[];
}

const LABEL_WIDTH = 14;
/** In each list of draws. */
const MOST_DRAWS = 20;

function rowLines([label, text]: Row): string[] {
  return text.split('\n').map((line, i) => `    ${(i === 0 ? label : '').padEnd(LABEL_WIDTH - 1)} ${line}`);
}

function section(heading: string, lines: string[]): string[] {
  const more = lines.length > MOST_DRAWS ? [`and ${lines.length - MOST_DRAWS} more; the JSON has them all`] : [];
  return lines.length === 0
    ? []
    : ['', heading, ...[...lines.slice(0, MOST_DRAWS), ...more].map((line) => `  ${line}`)];
}

function elsewhere({ draws, framebuffer }: Explanation): string[] {
  if (framebuffer === null) return [];
  const others = [...new Set(draws.map((draw) => draw.framebuffer))].filter((other) => other !== framebuffer);
  return others.map((other) => {
    const numbers = draws.filter((draw) => draw.framebuffer === other).map(({ draw }) => draw);
    const list =
      numbers.length > MOST_DRAWS
        ? `${numbers.length} draws`
        : `draw${numbers.length > 1 ? 's' : ''} ${numbers.join(', ')}`;
    return `${framebufferName(other)} (--framebuffer ${other}): ${list}`;
  });
}

/** A trail of one stop says no more than the history, unless it has found something. */
function trailSection({ trail }: Explanation): string[] {
  if (trail.length > 1)
    return ['', 'The trail back through the passes:', ...trailLines(trail).map((line) => `  ${line}`)];
  return trail.flatMap(({ findings, writer }) =>
    findings.length === 0
      ? []
      : [
          '',
          writer === null ? 'The trail ends here:' : `In draw ${writer.draw}:`,
          ...findings.map((text) => `  ${text}`),
        ],
  );
}

export function formatExplanation(explanation: Explanation): string {
  const { name, pixel, framebuffer, image, color, events, draws } = explanation;
  const entries = events.flatMap((event) => {
    const { title, reason, rows } = describe(event, draws);
    return ['', `${title}: ${event.outcome}: ${reason}`, ...rows.flatMap(rowLines)];
  });
  const empty = draws.flatMap(({ draw, method, empty }) =>
    empty === null ? [] : [`draw ${draw} (${method}): ${empty}`],
  );
  return [
    `${name}: pixel ${pixel.join(',')} of ${framebuffer === null ? imageName(image) : framebufferName(framebuffer)}, from the bottom left. Draws count from 0.`,
    ...entries,
    ...(events.some(({ type }) => type === 'primitive') ? [] : ['', 'No primitive covers this pixel.']),
    ...section('Draws that leave no pixel anywhere:', empty),
    ...section('Draws into other framebuffers:', elsewhere(explanation)),
    ...trailSection(explanation),
    ...(color === null ? [] : ['', `The pixel ends as ${vector(color)}.`]),
  ].join('\n');
}
