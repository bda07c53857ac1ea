// Finds where parsing can go on after a syntax error. Skipping too much only hides errors, while skipping too little
// makes false ones, so every doubt is settled by skipping more.
import { COMPILER_LIMITS, abort } from '../diagnostics.ts';
import type { Token } from '../lexer.ts';
import type { Cursor } from './cursor.ts';
import type { SkippedSyntax } from './syntax.ts';

const PRECISION_WORDS = ['precision', 'lowp', 'mediump', 'highp'];
/** With any word, what can come just before a name that is being declared. */
const BEFORE_DECLARED_NAME = [']', '}', ','];
/** In tokens. It is far more than a loop's header has. */
const LOOKAHEAD = 256;

/** The last `)` before the next brace that closes nothing opened from `from` on, or else -1. */
function lastUnopenedParenthesis(tokens: readonly Token[], from: number): number {
  const end = Math.min(from + LOOKAHEAD, tokens.length);
  let last = -1;
  for (let at = from, open = 0; at < end && tokens[at].text !== '{' && tokens[at].text !== '}'; at++) {
    if (tokens[at].text === '(') open++;
    else if (tokens[at].text === ')' && open > 0) open--;
    else if (tokens[at].text === ')') last = at;
  }
  return last;
}

/** Whether a declaration goes on after its closing brace, as those of structures and uniform blocks do. */
function continuesAfterBrace(tokens: readonly Token[], brace: number): boolean {
  const next = tokens[brace + 1];
  if (next.kind !== 'word') return !['{', '}', '(', '++', '--'].includes(next.text);
  return [';', ',', '['].includes(tokens[brace + 2].text);
}

/** The index after the statement or declaration that starts at `start` and has an error at `errorAt`. */
function endOfStatement(tokens: readonly Token[], start: number, errorAt: number): number {
  let braces = 0;
  let parentheses = 0;
  /** While in the header of a `for`, how many parentheses were open before it. */
  let outsideFor: number | undefined;
  let unfinishedDos = 0;
  let notBefore = errorAt;
  for (let at = start; ; at++) {
    const { kind, text } = tokens[at];
    if (kind === 'end' || (text === '}' && braces === 0)) return at;
    if (text === '{' || text === '}') [braces, outsideFor] = [braces + (text === '{' ? 1 : -1), undefined];
    if (braces > 0) continue;
    if (text === 'for') outsideFor = parentheses;
    else if (text === 'do') unfinishedDos++;
    else if (text === '(') parentheses++;
    else if (text === ')' && --parentheses <= (outsideFor ?? 0)) outsideFor = undefined;

    const mayEnd = text === ';' ? outsideFor === undefined : text === '}' && !continuesAfterBrace(tokens, at);
    if (!mayEnd || at < notBefore) continue;
    const next = tokens[at + 1].text;
    if (next === 'else' || (next === 'while' && unfinishedDos-- > 0)) continue;
    // The semicolon may be inside parentheses, by a slip or after a misspelt `for`.
    notBefore = lastUnopenedParenthesis(tokens, at + 1);
    if (notBefore < at) return at + 1;
  }
}

export function skippedSyntax(cursor: Cursor, start: number, end: number): SkippedSyntax {
  const { tokens } = cursor;
  const names = new Map<string, boolean>();
  let maySetPrecision = false;
  for (let at = start; at < end; at++) {
    const { text } = tokens[at];
    maySetPrecision ||= PRECISION_WORDS.includes(text);
    if (!cursor.isName(tokens[at]) || names.get(text)) continue;
    const before = tokens[at - 1];
    names.set(text, at > start && (before.kind === 'word' || BEFORE_DECLARED_NAME.includes(before.text)));
  }
  return { kind: 'skipped', line: tokens[start].line, names, maySetPrecision };
}

/** Whether the token at hand is a word of the language in the place of a name, as in `float in = 1.0;`. */
function isMisusedWord(cursor: Cursor, start: number): boolean {
  if (cursor.token.kind !== 'word' || cursor.isName()) return false;
  const followsWord = cursor.at > start && cursor.peek(-1).kind === 'word';
  return cursor.isReserved() || (followsWord && ['=', ';', ',', ')'].includes(cursor.peek(1).text));
}

/** Whether the tokens from `start` may be the rest of the statement that was skipped just before. */
function isLeftOver({ tokens, skippedTo }: Cursor, start: number): boolean {
  if (start !== skippedTo) return false;
  const { kind, text, line } = tokens[start];
  return kind === 'symbol' || text === 'else' || line === tokens[start - 1].line;
}

/** Reports the error that ended the statement or declaration at `start`, and moves past that. */
export function skipStatement(cursor: Cursor, error: unknown, start: number, depth: number): SkippedSyntax {
  const { tokens, token, at, misusedWords, diagnostics } = cursor;
  const isAtCut = token.kind === 'end' && (cursor.isTruncated || cursor.skippedTo !== undefined);
  const isRepeat = misusedWords.size > 0 && tokens.slice(start, at + 1).some(({ text }) => misusedWords.has(text));
  diagnostics.recover(error, isAtCut || isRepeat || isLeftOver(cursor, start));
  if (isMisusedWord(cursor, start)) misusedWords.add(token.text);

  // Where braces do not pair up, nothing shows where the next statement or function starts.
  const end = cursor.excessBraces === 0 ? endOfStatement(tokens, start, at) : tokens.length - 1;
  cursor.moveTo(end > start ? end : tokens.length - 1, depth);
  cursor.skippedTo = cursor.at;
  if ((cursor.skippedTokens += cursor.at - start) > COMPILER_LIMITS.skippedTokens) abort();
  return skippedSyntax(cursor, start, cursor.at);
}
