// Lists the scalars of a shader's inputs and outputs. The preprocessor is left to the implementation: each declaration
// defines a macro for each of its scalars, and whatever uses one is compiled only if that macro is defined.
import {
  type Declaration,
  findDeclarations,
  markDeclarations,
  membersOf,
  type Variable,
} from '../../../support/glsl-rewrite/declarations.ts';
import type { Tokens } from '../../../support/glsl-rewrite/tokens.ts';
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

type Component = Pick<Scalar, 'expression' | 'type'>;

const BASIC_TYPE = /^(?:(float|int|uint)|([iu]?)vec([234])|mat([234])(?:x([234]))?)$/;

/** `shader` has the definitions of structures. */
function componentsOf({ name, type, length }: Variable, shader: Tokens): Component[] {
  const shape = BASIC_TYPE.exec(type);
  const members = shape === null ? membersOf(shader, type) : undefined;
  if ((shape === null && members === undefined) || Number.isNaN(length)) {
    throw new Unjudged(`the type or the length of a shader's variable ${name} is not written out`);
  }
  const [, scalar, prefix, size, columns, rows = columns] = shape ?? [];
  const elements = [length, size, columns, rows]
    .filter((extent) => extent !== undefined)
    .reduce<string[]>(
      (outer, extent) => outer.flatMap((one) => Array.from({ length: Number(extent) }, (_, at) => `${one}[${at}]`)),
      [name],
    );
  const parts: Component[] =
    members === undefined
      ? [{ expression: '', type: (scalar ?? { i: 'int', u: 'uint' }[prefix!] ?? 'float') as ScalarType }]
      : members
          .flatMap((member) => componentsOf(member, shader))
          .map((part) => ({ ...part, expression: `.${part.expression}` }));
  return elements.flatMap((element) => parts.map((part) => ({ ...part, expression: element + part.expression })));
}

function scalarsOf({ variables, isFlat, location }: Declaration, shader: Tokens): Scalar[] {
  const first = Number.isNaN(location) ? 0 : location;
  return variables.flatMap((variable) => {
    const width = Number(BASIC_TYPE.exec(variable.type)?.[3] ?? 1);
    return componentsOf(variable, shader).map((component, at) => {
      const slot = 4 * (first + Math.floor(at / width)) + (at % width);
      return { ...component, variable: variable.name, isFlat, slot };
    });
  });
}

const macroOf = ({ expression }: Scalar): string => `exact_has_${expression.replace(/\W+/g, 'X')}`;

export const ifDeclared = (scalar: Scalar, code: string): string => `\n#ifdef ${macroOf(scalar)}\n${code}\n#endif\n`;

/**
 * Returns the scalars of the inputs or the outputs, and the shader with their macros. `asGlobals` also makes them plain
 * variables. A shader that serves both versions of GLSL may say `varying` for either, through a macro.
 */
export function markInterface(
  shader: Tokens,
  storage: ('in' | 'out' | 'varying')[],
  { asGlobals = false } = {},
): { shader: Tokens; scalars: Scalar[] } {
  const declarations = findDeclarations(shader, ...storage);
  const all = declarations.flatMap((declaration) => scalarsOf(declaration, shader));
  const macrosOf = (declaration: Declaration): string[] => scalarsOf(declaration, shader).map(macroOf);
  return {
    shader: markDeclarations(shader, declarations, { macrosOf, asGlobals }),
    // The branches of an `#if` may each declare the same variable.
    scalars: [...new Map(all.map((scalar) => [scalar.expression, scalar])).values()],
  };
}
