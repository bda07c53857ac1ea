// Lowers a shader as always, and adds a probe on one variable wherever one line of the source has run.
import type { Expression, NumericType, Statement, UserFunction, Variable } from '../glsl/index.ts';
import type { Values } from '../ir/node.ts';
import type { Place } from '../lower/places.ts';
import { type Of, targetsOf } from '../lower/syntax.ts';
import { RegroupingLowering } from '../rounding/expressions/regrouping-lowering.ts';
import type { Term } from '../rounding/expressions/term.ts';
import type { LoweringArguments } from '../rounding/order.ts';

export interface VariableWatch {
  /** A variable or a part of one, such as `normal`, `light.color`, `weights[2]` or `color.a`. */
  readonly name: string;
  readonly line: number;
}

export class NoSuchVariable extends Error {}

const TO_FLOAT = { float: 'x', int: 'intToFloat(x)', uint: 'uintToFloat(x)', bool: 'boolToFloat(x)' };
const SWIZZLES = ['xyzw', 'rgba', 'stpq'];

export class VariableLowering extends RegroupingLowering {
  /** The variables that can be named, innermost last. */
  private scope: Variable[];
  private readonly globals: readonly Variable[];
  /** The bodies whose variables end with them, though the statement that holds them goes on. */
  private readonly arms = new Set<readonly Statement[]>();
  private components: number | undefined;
  private isLineReached = false;

  constructor(
    private readonly watch: VariableWatch,
    ...args: LoweringArguments
  ) {
    super(...args);
    const { globals, active } = this.program[this.stage];
    this.globals = [
      ...active,
      ...globals.flatMap((statement) => (statement.kind === 'declare' ? statement.variable : [])),
    ];
    this.scope = [...active];
    this.graph.keepsDeadCode = true;
  }

  /** Once the shader is lowered. */
  componentsFound(): number {
    const { name, line } = this.watch;
    if (this.components !== undefined) return this.components;
    throw new NoSuchVariable(
      this.isLineReached
        ? `The fragment shader has no variable ${name} at line ${line}. Name one that it uses and that is in scope there.`
        : `No statement of the fragment shader runs at line ${line}. Name a line on which one begins.`,
    );
  }

  override run(statements: readonly Statement[]): Values {
    const { length } = this.scope;
    super.run(statements);
    if (this.arms.has(statements)) this.scope.length = length;
    return [];
  }

  protected override execute(statement: Statement): void {
    const { length } = this.scope;
    const isSimple = statement.kind === 'declare' || statement.kind === 'expression';
    if (statement.kind === 'if') this.arms.add(statement.whenTrue);
    if (statement.kind === 'loop') this.arms.add(statement.body);
    if (!isSimple && statement.kind !== 'block') this.probeAt(statement.line);
    super.execute(statement);
    if (isSimple) this.probeAt(statement.line);
    else this.scope.length = length;
  }

  protected override declare(statement: Of<'declare'>): void {
    super.declare(statement);
    this.scope.push(statement.variable);
  }

  protected override inline<Result>(callee: UserFunction, evaluate: (value: Expression) => Result): Result | Values {
    const { scope } = this;
    this.scope = [...this.globals, ...callee.parameters];
    const result = super.inline(callee, (value) => {
      this.probeAt(callee.body.at(-1)!.line);
      return evaluate(value);
    });
    this.scope = scope;
    return result;
  }

  protected override termOf(expression: Expression): Term {
    const term = super.termOf(expression);
    if (targetsOf(expression).length > 0) this.probeAt(expression.line);
    return term;
  }

  private probeAt(line: number): void {
    if (line !== this.watch.line) return;
    this.isLineReached = true;
    const { graph, library, places } = this;
    const [root, ...parts] = this.watch.name.replaceAll(' ', '').split(/(?=[.[])/);
    const variable = this.scope.findLast(({ name }) => name === root);
    if (variable === undefined) return;
    graph.aside(() => {
      const place = parts.reduce((whole, part) => this.partOf(whole, part), places.of(variable));
      const type = place.type as NumericType;
      if (type.kind !== 'numeric' || type.columns > 1) {
        throw new NoSuchVariable(
          `${this.watch.name} is a ${type.name}. Name a part of it that is a number or a vector.`,
        );
      }
      this.components = type.rows;
      const floats = library.each(TO_FLOAT[type.base], places.read(place));
      graph.append('probe', [this.flow.running, ...floats], {
        site: 0,
        line,
        results: floats.map(() => true),
        isAlarm: false,
      });
    });
  }

  /** `part` is such as `.color` or `[2]`. */
  private partOf(place: Place, part: string): Place {
    const { type } = place;
    const field = type.kind === 'struct' ? type.fieldsByName.get(part.slice(1)) : undefined;
    if (field !== undefined) return this.places.field(place, field);
    const count =
      type.kind === 'array' ? type.length : type.kind !== 'numeric' ? 0 : type.columns > 1 ? type.columns : type.rows;
    const index = Number(/^\[(\d+)\]$/.exec(part)?.[1]);
    if (index < count) return this.places.element(place, this.graph.bits(index));
    const components = [...part.slice(1)].map((letter) => Math.max(...SWIZZLES.map((set) => set.indexOf(letter))));
    const isSwizzle = type.kind === 'numeric' && type.columns === 1 && /^\.\w{1,4}$/.test(part);
    if (isSwizzle && components.every((at) => at >= 0 && at < count)) return this.places.swizzle(place, components);
    throw new NoSuchVariable(`In ${this.watch.name}, the ${type.name} has no part ${part}.`);
  }
}
