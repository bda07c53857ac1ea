// Finds a shader's inputs and outputs in its text. The preprocessor is left to the implementation: each declaration
// defines a macro for each of its scalars, and whatever uses one is compiled only if that macro is defined.
import { toEs300 } from '../../../reference/measure/rewrite.ts';
import { Unjudged } from '../tolerances.ts';

export type ScalarType = 'float' | 'int' | 'uint';

/** One number of a variable. */
export interface Scalar {
  variable: string;
  /** Such as `vColor[2]`. */
  expression: string;
  type: ScalarType;
  isFlat: boolean;
  /** For an output: four times its location, and its component. */
  slot: number;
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

/** A type, perhaps with an array's length, and then the names that are declared with it. */
const TYPED_NAMES = String.raw`(?:(?:high|medium|low)p\s+)?(\w+)\s*(?:\[\s*([^\]]*?)\s*\])?([^;]*);`;

type Leaf = Pick<Scalar, 'expression' | 'type'>;

/** The scalars of a declaration that `TYPED_NAMES` matched. `text` has the definitions of structures. */
function leavesOf([type, typeLength, declarators]: string[], text: string): Leaf[] {
  return declarators.split(',').flatMap((declarator) => {
    const [, name = '', length = typeLength] = /^\s*(\w+)\s*(?:\[\s*(.*?)\s*\])?/.exec(declarator) ?? [];
    const shape = /^(?:(float|int|uint)|([iu]?)vec([234])|mat([234])(?:x([234]))?)$/.exec(type);
    const members = new RegExp(String.raw`\bstruct\s+${type}\s*\{([^}]*)`).exec(text)?.[1];
    if ((shape === null && members === undefined) || !/^\d*$/.test(length ?? '')) {
      throw new Unjudged(`the type or the length of a shader's variable ${name} is not written out`);
    }
    const [, scalar, prefix, size, columns, rows = columns] = shape ?? [];
    const elements = [length, size, columns, rows]
      .filter((extent) => extent !== undefined)
      .reduce(
        (outer, extent) => outer.flatMap((one) => Array.from({ length: Number(extent) }, (_, at) => `${one}[${at}]`)),
        [name],
      );
    const parts: Leaf[] =
      members === undefined
        ? [{ expression: '', type: (scalar ?? { i: 'int', u: 'uint' }[prefix!] ?? 'float') as ScalarType }]
        : [...members.matchAll(new RegExp(TYPED_NAMES, 'g'))]
            .flatMap((member) => leavesOf(member.slice(1), text))
            .map((leaf) => ({ ...leaf, expression: `.${leaf.expression}` }));
    return elements.flatMap((element) => parts.map((part) => ({ ...part, expression: element + part.expression })));
  });
}

const macroOf = ({ expression }: Leaf): string => `exact_has_${expression.replace(/\W+/g, 'X')}`;

export const ifDeclared = (scalar: Scalar, code: string): string => `\n#ifdef ${macroOf(scalar)}\n${code}\n#endif\n`;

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
      `(${TYPED_NAMES})`,
    'g',
  );
  const scalars = new Map<string, Scalar>();
  let [rewritten, copied] = ['', 0];
  for (const match of topLevelOf(text).matchAll(pattern)) {
    const [whole, before, plain, ...typedNames] = match;
    const declared = new Set<string>();
    const end = match.index + whole.length;
    const location = Number(/\blocation\s*=\s*(\d+)/.exec(text.slice(match.index, end))?.[1] ?? 0);
    const components = Number(/vec(\d)$/.exec(typedNames[0])?.[1] ?? 1);
    for (const [at, leaf] of leavesOf(typedNames, text).entries()) {
      const slot = 4 * (location + Math.floor(at / components)) + (at % components);
      const variable = /^\w+/.exec(leaf.expression)![0];
      scalars.set(leaf.expression, { ...leaf, variable, isFlat: before.includes('flat'), slot });
      declared.add(`#define ${macroOf(leaf)}\n`);
    }
    rewritten += `${text.slice(copied, match.index)}${rewrite(text.slice(match.index, end), plain)}\n${[...declared].join('')}`;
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
