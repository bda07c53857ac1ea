// Seeded random numbers from 32-bit integer arithmetic alone, so that a seed means the same data on every engine.

export class Random {
  private state: number;

  constructor(seed: number) {
    // Scrambled, or the sequences of some seeds would be shifted copies of each other.
    this.state = scramble(seed ^ scramble(Math.floor(seed / 0x100000000) + 1));
  }

  /** A number in [low, high). */
  between(low: number, high: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return low + (scramble(this.state) / 0x100000000) * (high - low);
  }

  /** A whole number from `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  chance(probability: number): boolean {
    return this.between(0, 1) < probability;
  }

  pick<const T>(choices: readonly T[]): T {
    return choices[this.integer(0, choices.length - 1)];
  }

  /** One of the keys, each as often as its weight says. */
  weighted<Key extends string>(weights: Record<Key, number>): Key {
    return this.pick((Object.keys(weights) as Key[]).flatMap((key) => times(weights[key], () => key)));
  }
}

/** MurmurHash3's finalizer: every bit of the input reaches every bit of the unsigned result. */
function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
