// Finds a shader's inputs and outputs in its text. The preprocessor is left to the implementation: each declaration
// defines a macro, and whatever uses the variable is compiled only if that macro is defined.
import { toEs300 } from '../../reference/measure/rewrite.ts';
import { Unjudged } from './latitude.ts';

export type ScalarType = 'float' | 'int' | 'uint';

/** One number of a variable. */
export interface Scalar {
  variable: string;
  /** Such as `vColor[2]`. */
  expression: string;
  type: ScalarType;
  isFlat: boolean;
}

/** Names that a shader in GLSL ES 1.00 may use for its own, and that 3.00 has taken. */
const TAKEN =
  /\b(?:inverse|transpose|determinant|outerProduct|round|roundEven|trunc|modf|isnan|isinf|a?(?:sin|cos|tan)h|centroid|smooth|layout|sample|filter|common|active|partition|resource|patch)\b/g;

const isEs300 = (source: string): boolean => /^\s*#\s*version\s+300/.test(source);

/** What `plainText` makes of the name of an attribute or a uniform. */
export const plainName = (name: string, source: string): string =>
  isEs300(source) ? name : name.replace(TAKEN, 'exact_$&').replace(/\btexture\b/g, 'exact_$&');

/** The shader in GLSL ES 3.00, with no comments, version or extensions, and with `main` renamed to `exact_main`. */
export function plainText(source: string, isFragment: boolean): string {
  const upgraded = isEs300(source)
    ? source.replace(/\\\r?\n/g, '').replace(/\/\/.*|\/\*[^]*?\*\//g, ' ')
    : toEs300(source.replace(TAKEN, 'exact_$&'), isFragment)
        .replace(/\bgl_FragDepthEXT\b/g, 'gl_FragDepth')
        .replace(/\bGL_EXT_frag_depth\b/g, 'GL_ES')
        .replace(/\b__VERSION__\b/g, '100');
  const text = upgraded.replace(/^[ \t]*#[ \t]*(version|extension)\b.*/gm, '').replace(/\bmain\b/g, 'exact_main');
  return isFragment ? text.replace(/\binvariant\b(\s+\w+\s*(,\s*\w+\s*)*;)?/g, '') : text;
}

/** Blanks directives and whatever is inside brackets or braces. Every other character stays in its place. */
function topLevelOf(text: string): string {
  let depth = 0;
  return text
    .replace(/^[ \t]*#.*/gm, (directive) => ' '.repeat(directive.length))
    .replace(/[^]/g, (character) => {
      if (')}'.includes(character)) depth--;
      const shown = depth > 0 ? ' ' : character;
      if ('({'.includes(character)) depth++;
      return shown;
    });
}

function scalarsOf(variable: string, type: string, length: string | undefined, isFlat: boolean): Scalar[] {
  const shape = /^(?:(float|int|uint)|([iu]?)vec([234])|mat([234])(?:x([234]))?)$/.exec(type);
  if (shape === null || !/^\d*$/.test(length ?? '')) {
    throw new Unjudged(`a shader's variable ${variable} is a structure, or an array whose length is not a number`);
  }
  const [, scalar, prefix, size, columns, rows = columns] = shape;
  const expressions = [length, size, columns, rows]
    .filter((extent) => extent !== undefined)
    .reduce(
      (outer, extent) => outer.flatMap((name) => Array.from({ length: Number(extent) }, (_, at) => `${name}[${at}]`)),
      [variable],
    );
  const scalarType = (scalar ?? { i: 'int', u: 'uint' }[prefix] ?? 'float') as ScalarType;
  return expressions.map((expression) => ({ variable, expression, type: scalarType, isFlat }));
}

export const ifDeclared = ({ variable }: Scalar, code: string): string =>
  `\n#ifdef exact_has_${variable}\n${code}\n#endif\n`;

/**
 * Replaces each declaration with one of the qualifiers by what `rewrite` makes of it, given whole and as a plain
 * global variable. Returns the new text and the scalars that were declared.
 */
export function rewriteDeclarations(
  text: string,
  qualifiers: string,
  rewrite: (whole: string, global: string) => string,
): { text: string; scalars: Scalar[] } {
  const pattern = new RegExp(
    String.raw`((?:\b(?:layout\s*\(\s*\)|invariant|flat|smooth|centroid)\s*)*)\b(?:${qualifiers})\s+` +
      String.raw`(?:(?:high|medium|low)p\s+)?((\w+)\s*(?:\[\s*([^\]]*?)\s*\])?([^;]*);)`,
    'g',
  );
  const scalars = new Map<string, Scalar>();
  let [rewritten, copied] = ['', 0];
  for (const match of topLevelOf(text).matchAll(pattern)) {
    const [whole, before, plain, type, typeLength, declarators] = match;
    const declared = declarators.split(',').map((declarator) => {
      const [, variable = declarator.trim(), length = typeLength] =
        /^\s*(\w+)\s*(?:\[\s*(.*?)\s*\])?/.exec(declarator) ?? [];
      for (const scalar of scalarsOf(variable, type, length, before.includes('flat')))
        scalars.set(scalar.expression, scalar);
      return `#define exact_has_${variable}\n`;
    });
    const end = match.index + whole.length;
    rewritten += `${text.slice(copied, match.index)}${rewrite(text.slice(match.index, end), `highp ${plain}`)}\n${declared.join('')}`;
    copied = end;
  }
  return { text: rewritten + text.slice(copied), scalars: [...scalars.values()] };
}

/** Replaces each call of a function whose name matches by what `rewrite` makes of it, the innermost first. */
export function rewriteCalls(text: string, names: string, rewrite: (name: string, args: string[]) => string): string {
  const starts = [...text.matchAll(new RegExp(String.raw`\b(${names})\s*\(`, 'g'))];
  return starts.reduceRight((current, { 0: opening, 1: name, index }) => {
    const args = [''];
    let at = index + opening.length;
    for (let depth = 0; at < current.length && (depth > 0 || current[at] !== ')'); at++) {
      depth += Number(current[at] === '(') - Number(current[at] === ')');
      if (depth === 0 && current[at] === ',') args.push('');
      else args[args.length - 1] += current[at];
    }
    return current.slice(0, index) + rewrite(name, args) + current.slice(at + 1);
  }, text);
}
