// Installs whatever a checkout lacks to run both the rasterizer and headless-gl.
import { buildGl, glLoads, installPackages } from './npm-packages.mjs';
import { lastLines, runQuietly, say } from './process.mjs';
import {
  installCommand,
  isDebian,
  isRoot,
  missingBrowser,
  missingBuildTools,
  missingPackages,
} from './system-packages.mjs';

/**
 * Never asks for a password. sudo clears the environment, hence `env`.
 * @param {string[]} args
 */
function aptGet(...args) {
  const [command, ...rest] = [...(isRoot() ? [] : ['sudo', '-n']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get'];
  return runQuietly(command, [...rest, '-o', 'DPkg::Lock::Timeout=120', ...args]);
}

/** @param {string[]} missing Debian's names for them. */
export function installSystemPackages(missing) {
  if (!isRoot() && !runQuietly('sudo', ['-n', 'true']).ok) return false;
  say(`installing the system packages that are missing: ${missing.join(' ')}`);
  // One broken source fails the update, while the others may still serve the install.
  const update = aptGet('update');
  const install = aptGet('install', '-y', '--no-install-recommends', ...missing);
  if (!install.ok) say(`apt-get failed:\n${lastLines(update.output + install.output)}`);
  return install.ok;
}

/** Goes on when headless-gl cannot be had: the caller knows whether it can do without. */
export function setUp({ browser = false } = {}) {
  installPackages(['gl']);
  const toBuild = !glLoads();
  const missing = [...missingPackages({ toBuild }), ...(browser ? missingBrowser() : [])];
  const systemReady = missing.length === 0 || installSystemPackages(missing);
  const built = !toBuild || buildGl({ fromSource: missingBuildTools().length === 0 });
  const command = (isDebian() ? systemReady : built) ? undefined : installCommand(missing);
  if (command) say(`headless-gl needs system packages. To install them, run:\n\n  ${command}\n`);
}
