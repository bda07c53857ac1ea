// A pixel's history as text.
import type { Explanation } from './history.ts';
import { describe, framebufferName, type Row, vector } from './wording.ts';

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

export function formatExplanation(explanation: Explanation): string {
  const { name, pixel, framebuffer, color, events, draws } = explanation;
  const entries = events.flatMap((event) => {
    const { title, reason, rows } = describe(event, draws);
    return ['', `${title}: ${event.outcome}: ${reason}`, ...rows.flatMap(rowLines)];
  });
  const empty = draws.flatMap(({ draw, method, empty }) =>
    empty === null ? [] : [`draw ${draw} (${method}): ${empty}`],
  );
  return [
    `${name}: pixel ${pixel.join(',')} of ${framebufferName(framebuffer)}, from the bottom left. Draws count from 0.`,
    ...entries,
    ...(events.some(({ type }) => type === 'primitive') ? [] : ['', 'No primitive covers this pixel.']),
    ...section('Draws that leave no pixel anywhere:', empty),
    ...section('Draws into other framebuffers:', elsewhere(explanation)),
    ...(color === null ? [] : ['', `The pixel ends as ${vector(color)}.`]),
  ].join('\n');
}
