// Variables, conditions and loops, for generated code.
// A JavaScript function that builds code is inlined wherever it is called; `subroutine` is for the exceptions.
import type { Region, Slot } from '../ir.ts';
import { recorder } from './recorder.ts';
import { Int, type Value } from './values.ts';

/** The only way for a value to leave a condition or loop, or to reach the next pass of one. */
export class Variable<T extends Value> {
  private readonly slot: Slot;

  /** The variable can be used until the region that is being built ends. An unset one only takes its type from `initial`. */
  constructor(
    private readonly initial: T,
    kind: 'set' | 'unset' | 'across items' = 'set',
  ) {
    this.slot = kind === 'unset' ? recorder().declareUnset(initial.node.type) : recorder().declare(initial.node);
    this.slot.isAcrossItems = kind === 'across items';
  }

  get value(): T {
    return this.initial.with(recorder().read(this.slot));
  }

  set value(value: T) {
    recorder().write(this.slot, value.node);
  }
}

/** Jumps, always or when the condition holds. */
export type Jump = (condition?: Int) => void;

function jumpTo(target: Region): Jump {
  return (condition) => recorder().branch(target, condition?.node);
}

export function when(condition: Int, then: () => void, otherwise?: () => void): void {
  if (condition.known === undefined) {
    recorder().nest('if', [condition.node], otherwise === undefined ? [then] : [then, otherwise]);
  } else if (condition.known !== 0) then();
  else otherwise?.();
}

/** Code that can be left early. */
export function block(body: (leave: Jump) => void): void {
  recorder().nest('block', [], [(region) => body(jumpTo(region))]);
}

/** Runs the body once, and again each time it calls `repeat`. */
export function loop(body: (repeat: Jump) => void): void {
  recorder().nest('loop', [], [(region) => body(jumpTo(region))]);
}

/** Code that runs once, before all the conditions and loops that are being built. It can use none of their values. */
export function atStart(body: () => void): void {
  recorder().outsideAllRegions(body);
}

/** Counts from `start` while below `end`. The body runs at least once. */
export function countUp(start: Int | number, end: Int | number, step: Int | number, body: (index: Int) => void): void {
  const index = new Variable(Int.of(start));
  loop((repeat) => {
    body(index.value);
    index.value = index.value.add(step);
    repeat(index.value.lt(end));
  });
}
