// Finds a shader's declarations: its inputs and outputs, the members of a structure, and `main`.
import { integerValue } from '../../rasterizer/compiler/glsl/lexer.ts';
import { removeDirectives } from './directives.ts';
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
  isFlat: boolean;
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
      const isFlat = given.includes('flat');
      declarations.push({ variables: readVariables(typed), isFlat, location, qualifiers, semicolon: code[at] });
    }
    qualifiers = [];
  }
  return declarations;
}

/**
 * Defines macros after each declaration, so that code which is added later can ask whether `#if` left it in. With
 * `asGlobals`, the declarations also lose their qualifiers, and so become plain variables.
 */
export function markDeclarations(
  tokens: Tokens,
  declarations: Declaration[],
  { macrosOf, asGlobals }: { macrosOf(declaration: Declaration): string[]; asGlobals: boolean },
): Tokens {
  const edits = declarations.flatMap((declaration): Edit[] => {
    const definitions = macrosOf(declaration).map((macro) => `#define ${macro}\n`);
    const removals = asGlobals ? declaration.qualifiers.map((start) => ({ start, text: '' })) : [];
    return [...removals, { start: declaration.semicolon, text: `;\n${definitions.join('')}` }];
  });
  return applyEdits(tokens, edits);
}

/** Undefined if there is no such structure, or if a directive has a say in its members. */
export function membersOf(tokens: Tokens, structure: string): Variable[] | undefined {
  const start = indicesOf(tokens, 'struct').find((at) => matchesAt(tokens, at + 1, structure, '{'));
  if (start === undefined) return undefined;
  const members: string[][] = [[]];
  for (const { text, directive } of tokens.slice(start + 3, closingOf(tokens, start + 2))) {
    if (directive !== tokens[start].directive) return undefined;
    if (text === ';') members.push([]);
    else members.at(-1)!.push(text);
  }
  return members.flatMap(readVariables);
}

/** For each definition of `main`, the indices of its `void` and of its body's `{`. `#if` may choose among several. */
export function findMain(tokens: Tokens): { start: number; body: number }[] {
  return indicesOf(tokens, 'void').flatMap((start) => {
    const closing = matchesAt(tokens, start + 1, 'main', '(') ? closingOf(tokens, start + 2) : undefined;
    return closing !== undefined && matchesAt(tokens, closing + 1, '{') ? [{ start, body: closing + 1 }] : [];
  });
}

/** Removes the qualifier, the statements that only give it to variables, and the pragma that gives it to all. */
export function withoutInvariance(tokens: Tokens): Tokens {
  const code = removeDirectives(tokens, (texts) => texts[0] === 'pragma' && texts.includes('invariant'));
  const edits = indicesOf(code, 'invariant').map((start): Edit => {
    let after = start + 2;
    while (matchesAt(code, after, ',')) after += 2;
    return { start, end: matchesAt(code, after, ';') ? after + 1 : start + 1, text: '' };
  });
  return applyEdits(code, edits);
}
