// Starts an installed Chromium, drawing with SwiftShader, and loads one of our modules into a page.
import { extname } from 'node:path';
import type { Browser, JSHandle } from 'playwright-core';
import { BrowserUnavailable, findChromium, startChromium } from '../../support/browser/chromium.ts';
import { PAGE_EXPORTS, pageScript } from '../../support/html/page-script.ts';
import { firstLine } from '../../support/messages.ts';
import { ReferenceUnavailable } from '../reference.ts';

/** One scene's crash must not take WebGL from the next. */
const FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-domain-blocking-for-3d-apis',
  '--disable-gpu-process-crash-limit',
];

export interface OpenPage<Module> {
  browser: Browser;
  page: JSHandle<Module>;
}

/** `env` is added to the browser's environment. Rejects with `ReferenceUnavailable`. */
export async function launchChromium(env: NodeJS.ProcessEnv = {}): Promise<Browser> {
  try {
    // It opens no page but our own, so it can do without the sandbox, which many containers cannot start.
    return await startChromium({ flags: FLAGS, env, sandbox: false });
  } catch (error) {
    throw error instanceof BrowserUnavailable ? new ReferenceUnavailable('browser', error.message) : error;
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
