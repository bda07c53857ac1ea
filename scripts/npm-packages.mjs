// Keeps node_modules in step with package-lock.json, and gl's binding compiled.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { lastLines, ROOT, runQuietly, say } from './process.mjs';

/** @param {string[]} path */
function readJson(...path) {
  const file = join(ROOT, ...path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

/**
 * Optional packages are for other platforms or failed to build, so only the `wanted` ones count.
 * @param {string[]} wanted
 * @param {string} project
 */
function isStale(wanted, project) {
  /** @type {Record<string, { version: string, optional?: boolean }>} */
  const locked = readJson(project, 'package-lock.json').packages;
  return Object.entries(locked).some(([folder, { version, optional }]) => {
    const needed = folder !== '' && (!optional || wanted.some((name) => folder === `node_modules/${name}`));
    return needed && readJson(project, folder, 'package.json')?.version !== version;
  });
}

/**
 * On Windows npm is a batch file, which only a shell starts.
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv }} [options]
 */
function npm(args, { cwd = ROOT, env } = {}) {
  return runQuietly('npm', args, { cwd, shell: process.platform === 'win32', env: { ...process.env, ...env } });
}

/**
 * Install scripts stay off: npm would delete gl if it failed to compile, and would build this package, which the
 * commands that run from source do not need.
 * @param {string[]} wantedOptional
 * @param {string} project The folder of the package.json, from the root.
 */
export function installPackages(wantedOptional = [], project = '') {
  if (!isStale(wantedOptional, project)) return;
  say(`installing the npm packages${project && ` of ${project}`}`);
  const args = ['install', '--no-save', '--ignore-scripts', '--include=dev', '--include=optional'];
  const { ok, output } = npm(args, { cwd: join(ROOT, project) });
  if (ok) return;
  say(`npm could not install the packages:\n${lastLines(output)}`);
  process.exit(2);
}

/** False too when the binding was compiled for another version of Node. */
export function glLoads() {
  return runQuietly(process.execPath, ['--eval', 'require("gl")']).ok;
}

/**
 * Builds a copy of gl in a temporary folder, and brings the binding back.
 * @param {NodeJS.ProcessEnv} env
 */
function rebuildElsewhere(env) {
  const cwd = mkdtempSync(join(tmpdir(), 'exact-gl-'));
  /** @type {(from: string, to: string, path: string) => void} */
  const copy = (from, to, path) => cpSync(join(from, path), join(to, path), { recursive: true });
  try {
    for (const path of ['package.json', 'node_modules/gl', 'node_modules/nan']) copy(ROOT, cwd, path);
    const result = npm(['rebuild', 'gl'], { cwd, env });
    if (result.ok) copy(cwd, ROOT, 'node_modules/gl/build');
    return result;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/**
 * Without `fromSource`, gl's install script first looks for a prebuilt binding to download.
 * @param {{ fromSource: boolean }} options
 */
export function buildGl({ fromSource }) {
  say('building headless-gl');
  const env = fromSource ? { npm_config_build_from_source: 'true' } : {};
  // gl's makefile does not quote its own path, so it breaks on spaces and on the shell's punctuation.
  const { ok, output } = /[\s'"`$&;#()]/.test(ROOT) ? rebuildElsewhere(env) : npm(['rebuild', 'gl'], { env });
  if (!ok) say(`headless-gl did not build:\n${lastLines(output)}`);
  return ok;
}
