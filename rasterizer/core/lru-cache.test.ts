import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { LruCache } from './lru-cache.ts';

function made(recent, keys) {
  const list = [];
  for (const key of keys) {
    const value = recent.get(key, () => (list.push(key), { key }));
    assert.is(value.key, key);
  }
  return list.join(' ');
}

test('what was used longest ago goes first', () => {
  assert.is(made(new LruCache(2), ['a', 'b', 'a', 'c', 'a', 'b']), 'a b c b');
});

test('long keys take the room of many, and one that is too long is not kept', () => {
  assert.is(
    made(new LruCache(9, 4), ['a', 'b', 'ccc', 'b', 'a', 'ddddd', 'ddddd', 'a', 'a']),
    'a b ccc a ddddd ddddd a',
  );
});

test.run();
