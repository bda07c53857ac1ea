// Starts an installed Chromium, drawing with SwiftShader, and loads one of our modules into a page.
import { extname } from 'node:path';
import type { Browser, BrowserType, JSHandle } from 'playwright-core';
import which from 'which';
import { addCommand } from '../../support/command-line/installation.ts';
import { PAGE_EXPORTS, pageScript } from '../../support/html/page-script.ts';
import { messageOf } from '../../support/messages.ts';
import { ReferenceUnavailable } from '../reference.ts';

const SETTING = 'EXACT_GL_CHROMIUM';
const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'chrome'];
/** Playwright adds those that keep the browser off the network. One scene's crash must not take WebGL from the next. */
const FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-quic',
  '--disable-domain-blocking-for-3d-apis',
  '--disable-gpu-process-crash-limit',
];

export const firstLine = (error: unknown): string => messageOf(error).split('\n')[0];

/** Throws `ReferenceUnavailable`. */
export function findChromium(): string {
  const setting = process.env[SETTING];
  for (const command of setting ? [setting] : COMMANDS) {
    const path = which.sync(command, { nothrow: true });
    if (path !== null) return path;
  }
  throw new ReferenceUnavailable(
    'browser',
    setting
      ? `${SETTING} is ${setting}, which is not a program. Set it to the path of Chromium or Chrome.`
      : `None of ${COMMANDS.join(', ')} is on PATH. Set ${SETTING} to the browser's path, or install it. On Debian: sudo apt-get install chromium`,
  );
}

/** It is large and only this reference needs it, so it is an optional peer dependency. */
async function loadPlaywright(): Promise<BrowserType> {
  try {
    return (await import('playwright-core')).chromium;
  } catch (error) {
    const remedy = `To install it, run: ${addCommand('playwright-core', '1', 'tool')}`;
    throw new ReferenceUnavailable('browser', `playwright-core does not load (${firstLine(error)}). ${remedy}`);
  }
}

export interface OpenPage<Module> {
  browser: Browser;
  page: JSHandle<Module>;
}

/** `env` is added to the browser's environment. Rejects with `ReferenceUnavailable`. */
export async function launchChromium(env: NodeJS.ProcessEnv = {}): Promise<Browser> {
  const executablePath = findChromium();
  const chromium = await loadPlaywright();
  try {
    return await chromium.launch({ executablePath, args: FLAGS, env: { ...process.env, ...env } });
  } catch (error) {
    throw new ReferenceUnavailable('browser', `${executablePath} does not start: ${firstLine(error)}`);
  }
}

/** `module` has no extension, since that depends on whether we run from source. Rejects with `ReferenceUnavailable`. */
export async function openPage<Module>(module: URL): Promise<OpenPage<Module>> {
  const code = await pageScript(new URL(module.href + extname(import.meta.url)));
  const browser = await launchChromium();
  try {
    const script = `(() => { ${code}; return ${PAGE_EXPORTS}; })()`;
    return { browser, page: await (await browser.newPage()).evaluateHandle<Module>(script) };
  } catch (error) {
    await browser.close();
    throw new ReferenceUnavailable('browser', `${findChromium()} does not start: ${firstLine(error)}`);
  }
}
