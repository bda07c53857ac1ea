// The example pages, as `npm run pages` builds them.
import { globSync } from 'tinyglobby';

export function examplePages(): string[] {
  const files = globSync('out/pages/*/*.html').sort();
  if (files.length === 0) throw new Error('The example pages are not built. Run: npm run pages');
  return files;
}
