// Words a command so that it runs as pasted: started the way that this run was, and in the same folder.
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import which from 'which';
import type { Command } from '../report/report.ts';
import {
  CLI_FILE,
  isDependency,
  isGlobal,
  isSameFile,
  PACKAGE_FOLDER,
  type PackageManager,
  packageManager,
} from './installation.ts';
import { asOperand, commandLine } from './shell.ts';

const RUNNERS: Record<PackageManager, string[]> = {
  npm: ['npx', 'exact-gl'],
  pnpm: ['pnpm', 'exec', 'exact-gl'],
  yarn: ['yarn', 'exact-gl'],
  bun: ['bunx', 'exact-gl'],
};

/** Where the user typed. A package manager runs a script in its package's folder, and notes where it came from. */
export function shellFolder(): string {
  const manager = packageManager();
  const noted = manager && process.env[manager === 'bun' ? 'npm_config_local_prefix' : 'INIT_CWD'];
  return noted ?? process.cwd();
}

const hasMoved = (): boolean => !isSameFile(shellFolder(), process.cwd());

/** What comes before the arguments. The last way, Node with the path of our file, works wherever the others do not. */
function findLauncher(): string[] {
  const manager = packageManager();
  const isSource = CLI_FILE.endsWith('.ts');
  const isCheckout = isSameFile(PACKAGE_FOLDER, process.cwd()) && existsSync('cli/index.ts');
  if (manager !== undefined && isCheckout) return ['npm', 'run', 'cli', '--'];

  // Node's options are ours only if our command is the program. A test runner has options of its own.
  const loader = isSource ? ['--import', import.meta.resolve('tsx')] : [];
  const nodeOptions = isSameFile(process.argv[1], CLI_FILE) ? process.execArgv : loader;
  if (nodeOptions.length === 0) {
    // Some runners move to the nearest package.json, and paths would then mean other files.
    const staysHere = existsSync('package.json') || (process.env.npm_command === 'exec' && !hasMoved());
    if (manager !== undefined && staysHere && isDependency()) return RUNNERS[manager];
    if (isGlobal()) return ['exact-gl'];
  }
  const node = isSameFile(which.sync('node', { nothrow: true }), process.execPath) ? 'node' : process.execPath;
  const [file] = [relative('', CLI_FILE), CLI_FILE].sort((a, b) => a.length - b.length);
  return [node, ...nodeOptions, asOperand(file)];
}

/** A line that is meant for this process's folder. The brackets leave the user's shell where it is. */
export function inWorkingFolder(line: string): string {
  if (!hasMoved()) return line;
  return `(${commandLine('cd', asOperand(relative(shellFolder(), '')))} && ${line})`;
}

/** By working folder, since a run can have thousands of commands. */
const launchers = new Map<string, string[]>();

/** `words` follow the name of the program, and their paths start from the working folder. */
export function command(purpose: string, words: string[]): Command {
  const folder = process.cwd();
  if (!launchers.has(folder)) launchers.set(folder, findLauncher());
  return { purpose, words, line: inWorkingFolder(commandLine(...launchers.get(folder)!, ...words)) };
}
