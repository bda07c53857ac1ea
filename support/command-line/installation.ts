// How exact-gl is installed and was started, for the messages that tell the user what to type.
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';

const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'] as const;
export type PackageManager = (typeof PACKAGE_MANAGERS)[number];

/** The command line's file, in TypeScript or compiled. */
export const CLI_FILE = fileURLToPath(new URL(`../../cli/index${extname(import.meta.url)}`, import.meta.url));

export const PACKAGE_FOLDER = dirname(createRequire(import.meta.url).resolve('exact-gl/package.json'));

export function isSameFile(a: string | null | undefined, b: string): boolean {
  return typeof a === 'string' && existsSync(a) && realpathSync(a) === realpathSync(b);
}

/** The one that started this process, directly or through a script. Each puts its name first in this variable. */
export function packageManager(): PackageManager | undefined {
  return PACKAGE_MANAGERS.find((name) => process.env.npm_config_user_agent?.startsWith(`${name}/`));
}

/** Whether `exact-gl` is this copy in any folder. A project's `.bin` is on the PATH only while a script runs. */
export function isGlobal(): boolean {
  const found = which.sync('exact-gl', { nothrow: true });
  return isSameFile(found, CLI_FILE) && basename(dirname(found!)) !== '.bin';
}

/** Whether a package manager would run this copy. Otherwise it could run another, or download one. */
export function isDependency(folder = process.cwd()): boolean {
  // Yarn's Plug'n'Play has no node_modules, and loads nothing but the project's dependencies.
  if (process.versions.pnp !== undefined) return true;
  const modules = join(folder, 'node_modules');
  if (existsSync(join(modules, 'exact-gl'))) {
    const isLinked = ['exact-gl', 'exact-gl.exe'].some((name) => existsSync(join(modules, '.bin', name)));
    return isLinked && isSameFile(join(modules, 'exact-gl'), PACKAGE_FOLDER);
  }
  return dirname(folder) !== folder && isDependency(dirname(folder));
}

/** The command that installs a package where exact-gl finds it. A `native` one is optional, and must be compiled. */
export function addCommand(name: string, version: string, kind: 'native' | 'tool'): string {
  const wanted = `${name}@${version}`;
  if (isGlobal()) return `npm install --global ${wanted}`;
  const commands: Record<PackageManager, Record<typeof kind, string>> = {
    npm: {
      native: `npm install --save-optional --save-exact ${wanted} && npm rebuild ${name}`,
      tool: `npm install --save-dev ${wanted}`,
    },
    pnpm: {
      native: `pnpm add --save-optional --save-exact --allow-build=${name} ${wanted}`,
      tool: `pnpm add --save-dev ${wanted}`,
    },
    yarn: { native: `yarn add --optional --exact ${wanted}`, tool: `yarn add --dev ${wanted}` },
    bun: { native: `bun add --optional --exact --trust ${wanted}`, tool: `bun add --dev ${wanted}` },
  };
  return commands[packageManager() ?? 'npm'][kind];
}
