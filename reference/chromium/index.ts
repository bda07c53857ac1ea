// The reference in an installed Chromium, driven through playwright-core. It draws with SwiftShader.
import pTimeout from 'p-timeout';
import type { Frame } from '../../scene/frame.ts';
import { allCallsOf, type Recording } from '../../scene/recording/recording.ts';
import { textOf } from '../../scene/recording/values.ts';
import { findChromium } from '../../support/browser/chromium.ts';
import { isEs300 } from '../../support/glsl-rewrite/es300.ts';
import { indicesOf, matchesAt, tokenize } from '../../support/glsl-rewrite/tokens.ts';
import { firstLine } from '../../support/messages.ts';
import { requireExtensions } from '../measure/measuring-context.ts';
import { type Reference, ReferenceFailure, ReferenceUnavailable, TIMEOUT_MS, Unsupported } from '../reference.ts';
import { openPage, type OpenPage } from './browser.ts';
import { putTogether, takeApart } from './crossing.ts';
import type * as Page from './page.ts';

interface Tab extends OpenPage<typeof Page> {
  identity: Page.Identity;
}

const FATAL_ARRAY = "Chromium 156's compiler crashes on a lowp or mediump array that has no initializer";

function declaresFatalArray(source: string): boolean {
  const tokens = tokenize(source);
  // As in `mediump vec2 taps[4];`.
  const isFatal = (at: number): boolean => matchesAt(tokens, at + 3, '[') && matchesAt(tokens, at + 5, ']', ';');
  return isEs300(tokens) && indicesOf(tokens, 'lowp', 'mediump').some(isFatal);
}

const hasFatalArray = (recording: Recording): boolean =>
  allCallsOf(recording).some(({ call, args }) => call === 'shaderSource' && declaresFatalArray(textOf(args[1])));

async function launch(): Promise<Tab> {
  const { browser, page } = await openPage<typeof Page>(new URL('page', import.meta.url));
  try {
    return { browser, page, identity: await page.evaluate((module) => module.identify()) };
  } catch (error) {
    await browser.close();
    throw new ReferenceUnavailable('browser', `${findChromium()} does not start with WebGL 2: ${firstLine(error)}`);
  }
}

/** Rejects with `ReferenceUnavailable`. After a crash or a hang, a new browser takes the next scene. */
export async function openChromium({ timeoutMs = TIMEOUT_MS } = {}): Promise<Reference> {
  let tab: Tab | undefined = await launch();
  const { capabilities, hasFloatDepth } = tab.identity;
  const driver = `Chromium ${tab.browser.version()}, ${tab.identity.driver}`;

  async function shut(): Promise<void> {
    await tab?.browser.close();
    tab = undefined;
  }

  async function drawNow(recording: Recording): Promise<Frame> {
    requireExtensions(recording, capabilities);
    tab ??= await launch();
    const { data, ...rest } = recording;
    const [hashes, parts] = takeApart([...data]);
    const args: Parameters<typeof Page.draw> = [
      JSON.stringify(rest),
      [hashes, Buffer.concat(parts).toString('base64')],
      hasFloatDepth,
    ];
    const { page } = tab;
    const [json, pieces] = await pTimeout(
      page.evaluate((module, given) => module.draw(...(given as Parameters<typeof Page.draw>)), args as unknown),
      { milliseconds: timeoutMs, message: `it gave no answer in ${timeoutMs / 1000} s` },
    );
    const bytes: Buffer[] = [];
    for (let at = 0; at < pieces; at++)
      bytes.push(Buffer.from(await page.evaluate((module, piece) => module.pieceOfAnswer(piece), at), 'base64'));
    const answer = putTogether<Page.Answer>(json, Buffer.concat(bytes));
    if ('frame' in answer) return { ...answer.frame, driver };
    throw 'unsupported' in answer ? new Unsupported(answer.unsupported) : new Error(answer.failure);
  }

  let queue: Promise<unknown> = Promise.resolve();
  let isClosed = false;
  return {
    driver,
    capabilities,
    draw(recording) {
      const drawn = queue.then(async () => {
        if (isClosed) throw new ReferenceFailure('The reference was closed.');
        return drawNow(recording).catch(async (error: unknown) => {
          if (error instanceof Unsupported) throw new Unsupported(`Chromium cannot run this: ${error.message}`);
          await shut();
          if (firstLine(error).includes('context was lost') && hasFatalArray(recording))
            throw new Unsupported(FATAL_ARRAY);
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
