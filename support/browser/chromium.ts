// Finds an installed Chromium or Chrome, and starts it headless through playwright-core.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, BrowserType } from 'playwright-core';
import which from 'which';
import { addCommand } from '../command-line/installation.ts';
import { firstLine, messageOf } from '../messages.ts';

const PATH_SETTING = 'EXACT_GL_CHROMIUM';
const SANDBOX_SETTING = 'EXACT_GL_SANDBOX';
const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'chrome'];

/** The browser cannot start on this machine. The message has the cause and the fix. */
export class BrowserUnavailable extends Error {
  override name = 'BrowserUnavailable';
}

/** The installers of macOS and Windows put nothing on PATH. */
function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    return ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
  }
  if (process.platform !== 'win32') return [];
  const folders = [process.env.PROGRAMFILES, process.env.LOCALAPPDATA].filter((folder) => folder !== undefined);
  return folders.map((folder) => join(folder, 'Google/Chrome/Application/chrome.exe'));
}

/** `downloaded` is where Playwright would keep a browser of its own. Throws `BrowserUnavailable`. */
export function findChromium(downloaded?: string): string {
  const setting = process.env[PATH_SETTING];
  for (const command of setting ? [setting] : [...COMMANDS, ...usualPlaces()]) {
    const path = which.sync(command, { nothrow: true });
    if (path !== null) return path;
  }
  if (!setting && downloaded && existsSync(downloaded)) return downloaded;
  throw new BrowserUnavailable(
    setting
      ? `${PATH_SETTING} is ${setting}, which is not a program. Set it to the path of Chromium or Chrome.`
      : `None of ${COMMANDS.join(', ')} is on PATH. Set ${PATH_SETTING} to the browser's path, or install it. On Debian: sudo apt-get install chromium`,
  );
}

/** It is large and only a browser needs it, so it is an optional peer dependency. */
async function loadPlaywright(): Promise<BrowserType> {
  try {
    return (await import('playwright-core')).chromium;
  } catch (error) {
    const remedy = `To install it, run: ${addCommand('playwright-core', '1', 'tool')}`;
    throw new BrowserUnavailable(`playwright-core does not load (${firstLine(error)}). ${remedy}`);
  }
}

export interface LaunchOptions {
  /** Playwright adds those that keep the browser's own services off the network. */
  flags?: readonly string[];
  /** Added to the browser's environment. */
  env?: NodeJS.ProcessEnv;
  /** By default it is on, except for root, for whom Chromium cannot start it, and where the user has turned it off. */
  sandbox?: boolean;
  /** Whether the caller closes the browser on Ctrl-C and the like. Playwright would, but ends the process on only one. */
  handlesSignals?: boolean;
}

const wantsSandbox = (): boolean => process.getuid?.() !== 0 && process.env[SANDBOX_SETTING] !== 'off';

/** Rejects with `BrowserUnavailable`. The browser ends with this process, however that ends. */
export async function startChromium({
  flags = [],
  env,
  sandbox = wantsSandbox(),
  handlesSignals = false,
}: LaunchOptions = {}): Promise<Browser> {
  const chromium = await loadPlaywright();
  const executablePath = findChromium(chromium.executablePath());
  const args = ['--disable-quic', ...flags];
  const signals = handlesSignals ? { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false } : {};
  try {
    return await chromium.launch({
      executablePath,
      args,
      ...signals,
      chromiumSandbox: sandbox,
      env: { ...process.env, ...env },
    });
  } catch (error) {
    if (sandbox && /sandboxing failed|no usable sandbox|suid sandbox|namespace/i.test(messageOf(error))) {
      throw new BrowserUnavailable(
        `${executablePath} cannot start its sandbox. Allow unprivileged user namespaces, or on Debian run: sudo ` +
          `apt-get install chromium-sandbox. If you trust the pages, set ${SANDBOX_SETTING}=off to do without it.`,
      );
    }
    throw new BrowserUnavailable(
      `${executablePath} does not start: ${firstLine(error)}. Set ${PATH_SETTING} to a Chromium or Chrome that does.`,
    );
  }
}
