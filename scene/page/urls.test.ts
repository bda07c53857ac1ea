import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { isUrl, labelOf, nameOfUrl, withoutCredentials } from './urls.ts';

test('URLs that differ get different names, which any file system takes', () => {
  const paths = [
    '',
    'a/b',
    'a-b',
    'a/b/',
    'A/b',
    'a/b?x=1',
    'a/b#/map',
    'a/b.html',
    '..%2f..%2fcon',
    'é世',
    'x'.repeat(999),
  ];
  const urls = [
    ...paths.map((path) => `http://localhost/${path}`),
    'https://localhost/',
    'http://localhost:81/',
    'http://ann@localhost/',
  ];
  const names = urls.map(nameOfUrl);
  assert.is(new Set(names).size, urls.length);
  for (const name of names) assert.match(name, /^[a-z\d-]{10,90}$/);
  assert.match(nameOfUrl('http://localhost:5173/demos/globe.html?level=2'), /^localhost-5173-demos-globe-[\da-f]{8}$/);
});

test('spellings of one URL, and its passwords, get one name', () => {
  assert.is(nameOfUrl('HTTP://LocalHost:80'), nameOfUrl('http://localhost/'));
  assert.is(nameOfUrl('http://ann:one@localhost/'), nameOfUrl('http://ann:two@localhost/'));
});

test('credentials are left out of labels and messages, and nothing else is', () => {
  assert.is(
    labelOf('http://ann:p@ss word@localhost/a?level=2&apiKey=k#access_token=t'),
    'http://localhost/a?level=2&apiKey=***#access_token=***',
  );
  assert.is(labelOf('http://ann:secret@localhost:port/'), 'http://localhost:port/');
  assert.is(
    withoutCredentials('See ws://a:b@host/@vite?token=x.y. Then go.'),
    'See ws://host/@vite?token=***. Then go.',
  );
  assert.is(labelOf('site/a@b.html'), 'site/a@b.html');
  assert.not(isUrl('C://site/a.html'));
});

test.run();
