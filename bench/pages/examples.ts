// The example pages, as `npm run pages` builds them.
import { parse } from 'node:path';
import { globSync } from 'tinyglobby';

export function examplePages(filter = /^/): string[] {
  const files = globSync('out/pages/*/*.html').sort();
  if (files.length === 0) throw new Error('The example pages are not built. Run: npm run pages');
  const chosen = files.filter((file) => filter.test(parse(file).name));
  if (chosen.length === 0)
    throw new Error(`No page matches ${filter}. They are: ${files.map((file) => parse(file).name).join(', ')}.`);
  return chosen;
}
