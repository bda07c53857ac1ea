// Fills a folder with a scene module for each case of the catalogue, for the commands that take scene files.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { stemIn } from '../../../support/files/names.ts';
import { catalogue } from './index.ts';

const folder = process.argv[2];
const specifier = (path: string): string => JSON.stringify(new URL(path, import.meta.url));

function write(name: string, ...lines: string[]): void {
  const file = `${stemIn(folder, name)}.mjs`;
  mkdirSync(dirname(file), { recursive: true });
  // Fails if two names make one file, which would leave a case unguarded.
  writeFileSync(file, `${lines.join('\n')}\n`, { flag: 'wx' });
}

rmSync(folder, { recursive: true, force: true });
for (const { name } of catalogue) {
  write(
    name,
    `import { catalogue } from ${specifier('index.ts')};`,
    `const scene = catalogue.find(({ name }) => name === ${JSON.stringify(name)});`,
    'export const { size, webgl2, attributes } = scene;',
    'export default scene.draw;',
  );
}
