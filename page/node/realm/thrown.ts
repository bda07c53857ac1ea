// Says what a page threw, and where.
import { inspect } from 'node:util';

export interface Place {
  filename: string;
  lineno: number;
  colno: number;
}

/** Only a page's scripts have such URLs. Our own frames have paths. */
const PAGE_FRAME = /^ +at (?:.*?\()?(?:async )?((?:https?|blob|data):.*?):(\d+):(\d+)(?:\)|$)/m;

function stackOf(thrown: unknown): string {
  const { stack } = Object(thrown) as Partial<Error>;
  return typeof stack === 'string' ? stack : '';
}

/** The innermost line of the page's own code. */
export function placeOf(thrown: unknown): Place | undefined {
  const match = PAGE_FRAME.exec(stackOf(thrown));
  return match === null ? undefined : { filename: match[1], lineno: Number(match[2]), colno: Number(match[3]) };
}

export function describePlace({ filename, lineno, colno }: Place): string {
  return `${filename.startsWith('data:') ? 'a data: URL' : filename}:${lineno}:${colno}`;
}

/** Such as `TypeError: x is not a function, at http://localhost/main.js:3:1`. */
export function describeThrown(thrown: unknown, { withPlace = true } = {}): string {
  const { name, message, type } = Object(thrown) as Partial<Error & Event>;
  const isError = typeof name === 'string' && typeof message === 'string';
  const other = typeof type === 'string' && 'target' in Object(thrown) ? `an event "${type}"` : undefined;
  const text = isError ? `${name}: ${message}` : (other ?? inspect(thrown, { depth: 1, breakLength: Infinity }));
  const place = withPlace ? placeOf(thrown) : undefined;
  return place === undefined ? text : `${text.replace(/\.$/, '')}, at ${describePlace(place)}`;
}
