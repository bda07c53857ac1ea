// Splits a run into parts for several machines.

/** Shards count from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** Deals the items out in turn, so that slow neighbours spread over the shards. */
export function shardOf<Item>(items: readonly Item[], { index, count }: Shard = { index: 1, count: 1 }): Item[] {
  if (!(Number.isInteger(index) && Number.isInteger(count) && index >= 1 && index <= count)) {
    throw new RangeError(`There is no shard ${index} of ${count}. Shards count from 1.`);
  }
  return items.filter((_, position) => position % count === index - 1);
}
