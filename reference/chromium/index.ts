// The reference in an installed Chromium, driven through playwright-core. It draws with SwiftShader.
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import pTimeout from 'p-timeout';
import { type Browser, chromium, type JSHandle } from 'playwright-core';
import which from 'which';
import { messageOf } from '../../scene/errors.ts';
import type { Frame } from '../../scene/frame.ts';
import type { Recording } from '../../scene/recording.ts';
import { requireExtensions } from '../measure/instrument.ts';
import { type Reference, ReferenceFailure, ReferenceUnavailable, TIMEOUT_MS, Unsupported } from '../reference.ts';
import type * as Page from './page.ts';

const SETTING = 'EXACT_GL_CHROMIUM';
const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'chrome'];
/** Playwright adds those that keep the browser off the network. */
const FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'];

const firstLine = (error: unknown): string => messageOf(error).split('\n')[0];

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

/** An expression whose value is the module page.ts. */
async function bundlePage(): Promise<string> {
  const entry = fileURLToPath(new URL(`./page${extname(import.meta.url)}`, import.meta.url));
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, globalName: 'page', write: false });
  return `(() => { ${outputFiles[0].text}; return page; })()`;
}

interface Tab {
  browser: Browser;
  page: JSHandle<typeof Page>;
  identity: Page.Identity;
}

async function launch(executablePath: string, script: string): Promise<Tab> {
  let browser: Browser | undefined;
  try {
    browser = await chromium.launch({ executablePath, args: FLAGS });
    const page = await (await browser.newPage()).evaluateHandle<typeof Page>(script);
    return { browser, page, identity: await page.evaluate((module) => module.identify()) };
  } catch (error) {
    await browser?.close();
    throw new ReferenceUnavailable('browser', `${executablePath} does not start with WebGL 2: ${firstLine(error)}`);
  }
}

/** Rejects with `ReferenceUnavailable`. After a crash or a hang, a new browser takes the next scene. */
export async function openChromium({ timeoutMs = TIMEOUT_MS } = {}): Promise<Reference> {
  const [executable, script] = [findChromium(), await bundlePage()];
  let tab: Tab | undefined = await launch(executable, script);
  const { capabilities, hasFloatDepth = false } = tab.identity;
  const driver = `Chromium ${tab.browser.version()}, ${tab.identity.driver}`;

  async function shut(): Promise<void> {
    await tab?.browser.close();
    tab = undefined;
  }

  async function drawNow(recording: Recording): Promise<Frame> {
    requireExtensions(recording, capabilities);
    tab ??= await launch(executable, script);
    const { data, ...rest } = recording;
    const args: Parameters<typeof Page.draw> = [JSON.stringify(rest), [...data], hasFloatDepth];
    const answer = await pTimeout(
      tab.page.evaluate((module, given) => module.draw(...(given as Parameters<typeof Page.draw>)), args as unknown),
      { milliseconds: timeoutMs, message: `it gave no answer in ${timeoutMs / 1000} s` },
    );
    if ('frame' in answer) return { ...answer.frame, driver };
    throw 'unsupported' in answer ? new Unsupported(answer.unsupported) : new Error(answer.failure);
  }

  let queue: Promise<unknown> = Promise.resolve();
  let isClosed = false;
  return {
    driver,
    capabilities,
    hasFloatDepth,
    draw(recording) {
      const drawn = queue.then(async () => {
        if (isClosed) throw new ReferenceFailure('The reference was closed.');
        return drawNow(recording).catch(async (error: unknown) => {
          if (error instanceof Unsupported) throw new Unsupported(`Chromium cannot run this: ${error.message}`);
          await shut();
          throw new ReferenceFailure(`The reference failed: ${firstLine(error)}`);
        });
      });
      queue = drawn.catch(() => undefined);
      return drawn;
    },
    async close() {
      isClosed = true;
      await queue;
      await shut();
    },
  };
}
