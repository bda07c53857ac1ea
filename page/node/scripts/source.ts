// A script's text, where it came from, and its compilation in a realm.
import { isContext, runInThisContext, Script } from 'node:vm';
import type { Realm } from '../realm/realm.ts';
import { lineAndColumn } from './edits.ts';

export interface Source {
  text: string;
  /** Its own, or for an inline script the document's. */
  url: string;
  /** The lines of the document that come before an inline script. */
  lineOffset?: number;
}

/** An error of the realm whose stack names a place in the source, as if it had been thrown there. */
export function errorAt(
  realm: Realm,
  name: 'SyntaxError' | 'TypeError',
  message: string,
  source: Source,
  place: number | [line: number, column: number],
): Error {
  const [line, column] = typeof place === 'number' ? lineAndColumn(source.text, place) : place;
  const stack = `${name}: ${message}\n    at ${source.url}:${line + (source.lineOffset ?? 0)}:${column}`;
  return Object.assign(new realm.builtIns[name](message), { stack });
}

/** Runs `code`, which is the source's text after `linesAdded` lines of ours, and returns its value. */
export function evaluate(realm: Realm, source: Source, code = source.text, linesAdded = 0): unknown {
  const lineOffset = (source.lineOffset ?? 0) - linesAdded;
  let script: Script;
  try {
    script = new Script(code, { filename: source.url, lineOffset });
  } catch (error) {
    // Node puts the place before the stack: `file:line`, the text of that line, and a mark under the column.
    const { message, stack = '' } = error as Error;
    const [place, , mark = ''] = stack.split('\n');
    const line = Number(/:(\d+)$/.exec(place)?.[1] ?? 1) - (source.lineOffset ?? 0);
    throw errorAt(realm, 'SyntaxError', message, source, [line, Math.max(mark.indexOf('^'), 0) + 1]);
  }
  const options = { displayErrors: false };
  if (isContext(realm.scope)) return script.runInContext(realm.scope, options);
  if (realm.scope === runInThisContext('globalThis')) return script.runInThisContext(options);
  // A test runner's context is out of reach. Here a script's top-level `let` and `class` stay its own.
  return realm.scope.eval(`${code}\n//# sourceURL=${source.url}`);
}
