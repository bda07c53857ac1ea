// For tests: a user's project in a temporary folder, with this package compiled into its node_modules.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { transformSync } from 'esbuild';
import { globSync } from 'tinyglobby';
import { ROOT, runNode } from './process.mjs';

function write(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

/** The layout of `npm run build`, in a fraction of its time. */
function install(target) {
  for (const file of globSync('**/*.ts', { cwd: ROOT, ignore: ['node_modules', 'dist', 'out', '**/*.test.ts'] })) {
    const source = readFileSync(join(ROOT, file), 'utf8').replace(/((?:from |import\()'\.[^']*)\.ts'/g, "$1.js'");
    const { code } = transformSync(source, { loader: 'ts', target: 'es2023' });
    write(join(target, 'dist', file.replace(/ts$/, 'js')), code);
  }
  const pages = "import('./scripts/build/pages.ts').then((m) => m.bundlePages(process.argv[1]))";
  runNode(['--import', 'tsx', '-e', pages, join(target, 'dist')]);
  cpSync(join(ROOT, 'package.json'), join(target, 'package.json'));
}

/** Its commands run with no display, and outside CI unless `env` says otherwise. */
export function createProject() {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'exact-gl-')));
  const folder = join(top, 'my prøject');
  symlinkSync(join(ROOT, 'node_modules'), join(top, 'node_modules'), 'junction');
  install(join(folder, 'node_modules/exact-gl'));
  write(join(folder, 'package.json'), '{ "type": "module" }');
  const optionsWith = (env) => ({
    cwd: folder,
    encoding: 'utf8',
    timeout: 120_000,
    env: { PATH: process.env.PATH, NO_COLOR: '1', ...env },
  });
  return {
    path: (file) => join(folder, file),
    write: (file, contents) => write(join(folder, file), contents),
    node: (args, env) => spawnSync(process.execPath, args, optionsWith(env)),
    shell: (line) => spawnSync('sh', ['-c', line], optionsWith()),
    remove: () => rmSync(top, { recursive: true }),
  };
}
