// What headless-gl needs from the operating system, and the command that installs it. `exact-gl doctor` shares this.
import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { runQuietly } from './process.mjs';

/** The programs that compile gl's binding, and the Debian package of each. */
const BUILD_TOOLS = { python3: 'python3', make: 'make', 'c++': 'g++' };

/** The X11 libraries that ANGLE loads, Mesa's software driver, and an X server that needs no screen. */
const DEBIAN_LIBRARIES = [
  'libx11-6',
  'libxext6',
  'libxcb1',
  'libdrm2',
  'libgl1',
  'libglx-mesa0',
  'libgl1-mesa-dri',
  'xvfb',
];

/** An emulator, and the libraries that an arm64 Node loads. */
export const ARM_EMULATION = ['qemu-user', 'libc6-arm64-cross', 'libstdc++6-arm64-cross', 'libatomic1-arm64-cross'];

/** Systems on which nothing is installed for the user, by a program that tells them apart. */
const OTHER_SYSTEMS = {
  dnf: 'sudo dnf install gcc-c++ make python3 libX11 libXext mesa-libGL mesa-dri-drivers xorg-x11-server-Xvfb',
  pacman: 'sudo pacman -S --needed gcc make python libx11 libxext mesa xorg-server-xvfb',
  'xcode-select': 'xcode-select --install',
};

/** @param {string} program */
function onPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

export function isDebian() {
  return onPath('dpkg-query') && onPath('apt-get');
}

export function isRoot() {
  return process.getuid?.() === 0;
}

/** @returns {string[]} Debian's names for them. A tool counts wherever it came from. */
export function missingBuildTools() {
  return Object.entries(BUILD_TOOLS).flatMap(([program, name]) => (onPath(program) ? [] : [name]));
}

/** @returns {string[]} The browsers that some tests open. */
export function missingBrowser() {
  const hasFirefox = Boolean(process.env.EXACT_GL_FIREFOX) || ['firefox-esr', 'firefox'].some(onPath);
  const hasChromium =
    Boolean(process.env.EXACT_GL_CHROMIUM) || ['chromium', 'chromium-browser', 'google-chrome', 'chrome'].some(onPath);
  return isDebian() ? [...(hasChromium ? [] : ['chromium']), ...(hasFirefox ? [] : ['firefox-esr'])] : [];
}

/**
 * @param {string[]} names Of Debian's packages.
 * @returns {string[]}
 */
export function notInstalled(names) {
  const format = '${Package} ${db:Status-Status}\\n';
  const states = runQuietly('dpkg-query', ['--show', `--showformat=${format}`, ...names]).stdout.split('\n');
  return names.filter((name) => !states.includes(`${name} installed`));
}

/**
 * @param {{ toBuild: boolean }} needs Whether gl has yet to be compiled.
 * @returns {string[]} Empty on systems other than Debian and its relatives.
 */
export function missingPackages({ toBuild }) {
  if (!isDebian()) return [];
  return [...(toBuild ? missingBuildTools() : []), ...notInstalled(DEBIAN_LIBRARIES)];
}

/**
 * @param {string[]} missing From `missingPackages`.
 * @returns {string | undefined} The one command to run, if there is something to install and we know how.
 */
export function installCommand(missing) {
  if (!isDebian()) return Object.entries(OTHER_SYSTEMS).find(([program]) => onPath(program))?.[1];
  if (missing.length === 0) return undefined;
  const apt = isRoot() ? 'apt-get' : 'sudo apt-get';
  return `${apt} update && ${apt} install -y --no-install-recommends ${missing.join(' ')}`;
}
