// For tests: a user's project in a temporary folder, with this package built into its node_modules.
import { execFileSync, spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ROOT } from './process.mjs';

/** Its commands run with no display, with a cache of their own, and outside CI unless `env` says otherwise. */
export interface Project {
  path(file: string): string;
  write(file: string, contents: string | Uint8Array): void;
  node(args: string[], env?: NodeJS.ProcessEnv): SpawnSyncReturns<string>;
  shell(line: string): SpawnSyncReturns<string>;
  remove(): void;
}

function install(target: string): void {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build/main.ts', '--into', target], { cwd: ROOT });
  cpSync(join(ROOT, 'package.json'), join(target, 'package.json'));
}

export function createProject(): Project {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'exact-gl-')));
  const folder = join(top, 'my prøject');
  const path = (file: string): string => join(folder, file);
  const run = (command: string, args: string[], env?: NodeJS.ProcessEnv): SpawnSyncReturns<string> =>
    spawnSync(command, args, {
      cwd: folder,
      encoding: 'utf8',
      timeout: 120_000,
      env: { PATH: process.env.PATH, NO_COLOR: '1', EXACT_GL_CACHE: join(top, 'cache'), ...env },
    });
  const write: Project['write'] = (file, contents) => {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(path(file), contents);
  };

  symlinkSync(join(ROOT, 'node_modules'), join(top, 'node_modules'), 'junction');
  write('package.json', '{ "type": "module" }');
  install(path('node_modules/exact-gl'));
  return {
    path,
    write,
    node: (args, env) => run(process.execPath, args, env),
    shell: (line) => run('sh', ['-c', line]),
    remove: () => rmSync(top, { recursive: true }),
  };
}
