// Finds the few rules that may fit a node, from its kind and those of its first two operands.
import { type Formula, parseFormula } from '../../ir/formula.ts';
import type { Kind, Node } from '../../ir/node.ts';
import { Pattern } from './pattern.ts';
import type { RuleGroup } from './rules.ts';

export interface Rule {
  readonly pattern: Pattern;
  readonly replacement: Formula;
  readonly exact: boolean;
}

/** The rules for one operation, in their order, and those of them that allow each pair of operands met so far. */
interface Entry {
  readonly all: Rule[];
  readonly byOperands: Map<Kind, Map<Kind, readonly Rule[]>>;
}

function select({ all, byOperands }: Entry, first: Kind, second: Kind): readonly Rule[] {
  const rules = all.filter(({ pattern }) => pattern.allowsOperands(first, second));
  byOperands.set(first, (byOperands.get(first) ?? new Map<Kind, readonly Rule[]>()).set(second, rules));
  return rules;
}

export class RuleTable {
  private readonly entries = new Map<string | null, Entry>();

  constructor(groups: readonly RuleGroup[]) {
    for (const { rules, exact = false } of groups) {
      for (const [left, replacement] of rules.map((rule) => rule.map(parseFormula))) {
        const pattern = new Pattern(left);
        const entry: Entry = this.entries.get(pattern.kind) ?? { all: [], byOperands: new Map() };
        entry.all.push({ pattern, replacement, exact });
        this.entries.set(pattern.kind, entry);
      }
    }
  }

  replaces(kind: Kind): boolean {
    return this.entries.has(kind);
  }

  candidates({ kind, args }: Node): readonly Rule[] {
    const entry = this.entries.get(kind);
    if (entry === undefined) return [];
    const first = args[0].current.kind;
    const second = args.length > 1 ? args[1].current.kind : first;
    return entry.byOperands.get(first)?.get(second) ?? select(entry, first, second);
  }
}
