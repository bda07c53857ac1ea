// Finds a shader's declarations: its outputs, and `main`.
import { integerValue } from '../../rasterizer/compiler/glsl/lexer.ts';
import { applyEdits, closingOf, type Edit, indicesOf, matchesAt, type Tokens } from './tokens.ts';

export interface Variable {
  name: string;
  /** As it is written, so it may be a macro. */
  type: string;
  /** Of an array. NaN unless it is written as a number. */
  length: number | undefined;
}

/** Such as `layout(location = 1) out highp vec4 colors[2];`. */
export interface Declaration {
  variables: Variable[];
  /** 0 if there is none, and NaN unless it is written as a number. */
  location: number;
  /** The indices of its qualifiers' tokens, apart from the precision, and that of its semicolon. */
  qualifiers: number[];
  semicolon: number;
}

const PRECISIONS = ['lowp', 'mediump', 'highp'];
const QUALIFIERS = [
  'in',
  'out',
  'varying',
  'invariant',
  'flat',
  'smooth',
  'noperspective',
  'centroid',
  'sample',
  'layout',
];

/** The number between the tokens at `before` and `after`. */
const numberBetween = (texts: string[], before: number, after: number): number =>
  (after === before + 2 ? integerValue(texts[before + 1]) : undefined) ?? NaN;

/** Reads what comes between the qualifiers and the semicolon: a type, and the names that are declared with it. */
function readVariables(texts: string[]): Variable[] {
  let at = PRECISIONS.includes(texts[0]) ? 1 : 0;
  const indexPast = (text: string): number => (texts.includes(text, at) ? texts.indexOf(text, at) + 1 : texts.length);
  const readSized = (): [word: string, length: number | undefined] => {
    const word = texts[at++] ?? '';
    if (texts[at] !== '[') return [word, undefined];
    const opening = at;
    at = indexPast(']');
    return [word, numberBetween(texts, opening, at - 1)];
  };
  const [type, typeLength] = readSized();
  const variables: Variable[] = [];
  for (; at < texts.length; at = indexPast(',')) {
    const [name, length = typeLength] = readSized();
    variables.push({ name, type, length });
  }
  return variables;
}

/** The declarations outside any function that have one of the `storage` qualifiers. */
export function findDeclarations(tokens: Tokens, ...storage: string[]): Declaration[] {
  const code = [...tokens.keys()].filter((at) => tokens[at].directive === undefined);
  const declarations: Declaration[] = [];
  let qualifiers: number[] = [];
  for (let at = 0; at < code.length; at++) {
    const { text, depth } = tokens[code[at]];
    const last = tokens[qualifiers.at(-1) ?? -1];
    const isInLayout = last !== undefined && (last.text === 'layout' || last.text === '(' || last.depth > 0);
    if (isInLayout || (depth === 0 && QUALIFIERS.includes(text))) {
      qualifiers.push(code[at]);
      continue;
    }
    const given = qualifiers.map((index) => tokens[index].text);
    if (given.some((qualifier) => storage.includes(qualifier))) {
      const typed: string[] = [];
      for (; at < code.length && tokens[code[at]].text !== ';'; at++) typed.push(tokens[code[at]].text);
      if (at === code.length) break;
      const equals = given.indexOf('=');
      const location = equals < 0 ? 0 : numberBetween(given, equals, given.indexOf(')', equals));
      declarations.push({ variables: readVariables(typed), location, qualifiers, semicolon: code[at] });
    }
    qualifiers = [];
  }
  return declarations;
}

/**
 * Defines macros after each declaration, so that code which is added later can ask whether `#if` left it in. The
 * declarations also lose their qualifiers, and so become plain variables.
 */
export function markDeclarations(
  tokens: Tokens,
  declarations: Declaration[],
  macrosOf: (declaration: Declaration) => string[],
): Tokens {
  const edits = declarations.flatMap((declaration): Edit[] => {
    const definitions = macrosOf(declaration).map((macro) => `#define ${macro}\n`);
    const removals = declaration.qualifiers.map((start) => ({ start, text: '' }));
    return [...removals, { start: declaration.semicolon, text: `;\n${definitions.join('')}` }];
  });
  return applyEdits(tokens, edits);
}

/** For each definition of `main`, the indices of its `void` and of its body's `{`. `#if` may choose among several. */
export function findMain(tokens: Tokens): { start: number; body: number }[] {
  return indicesOf(tokens, 'void').flatMap((start) => {
    const closing = matchesAt(tokens, start + 1, 'main', '(') ? closingOf(tokens, start + 2) : undefined;
    return closing !== undefined && matchesAt(tokens, closing + 1, '{') ? [{ start, body: closing + 1 }] : [];
  });
}
