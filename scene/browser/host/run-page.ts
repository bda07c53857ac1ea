// Runs a page in Chromium up to the time of its picture, as a command does.
import pTimeout from 'p-timeout';
import type { BrowserContext, BrowserContextOptions, ConsoleMessage, Page } from 'playwright-core';
import { LOCALE } from '../../../page/clock/locale.ts';
import type { PageOptions } from '../../../page/options.ts';
import { BrowserUnavailable } from '../../../support/browser/chromium.ts';
import { NotAScene, SceneError } from '../../errors.ts';
import type { Capture, Diagnosis } from '../../faults.ts';
import { labelOf } from '../../page/urls.ts';
import type { CaptureOptions } from '../capture-frame.ts';
import { BrowserHost } from './browser-host.ts';
import { watchOf } from './page-watch.ts';
import { pictureOf, type RemoteCanvas, remoteMessageOf } from './remote.ts';
import { openSite, type Site } from './site.ts';
import { advanceToPicture } from './time.ts';
import { useInPages } from './use.ts';
import { whileProgressing } from './watchdog.ts';

const DEFAULT_TIMEOUT_SECONDS = 30;
/** A page that has stalled gets this long to say on what. */
const GRACE_SECONDS = 3;
const NO_WEBGL = /^The page has made no WebGL context\./;

/** By a part of Chromium's name for the error. */
const CONNECTION_ADVICE: [RegExp, string][] = [
  [/CONNECTION_REFUSED/, 'Nothing answers there. Start the server first, and check its port.'],
  [/NAME_NOT_RESOLVED/, "Check the host's name."],
  [/UNSAFE_PORT/, 'Browsers refuse that port, so serve the page on another.'],
  [
    /CERT_/,
    'The browser does not trust its certificate. Serve the page by http://, or add the certificate to the system.',
  ],
  [/SSL_PROTOCOL/, 'If the server has no TLS, write http://.'],
  [/AUTH/, 'It asks for a name and a password. Put NAME:PASSWORD@ before the host.'],
];

const LOGIN_ADVICE =
  'For HTTP authentication, put NAME:PASSWORD@ before the host. For a page behind a login form, use exact-gl/playwright.';

function contextOptionsFor({ viewport = [800, 600] }: PageOptions, { httpCredentials }: Site): BrowserContextOptions {
  return {
    viewport: { width: viewport[0], height: viewport[1] },
    deviceScaleFactor: 1,
    locale: LOCALE,
    timezoneId: 'UTC',
    // A service worker would not be on the clock.
    serviceWorkers: 'block',
    acceptDownloads: false,
    // As in Node, no policy keeps exact-gl from compiling WebAssembly and starting workers.
    bypassCSP: true,
    httpCredentials,
  };
}

async function load(page: Page, url: string): Promise<void> {
  const response = await page.goto(url, { waitUntil: 'commit', timeout: 0 }).catch((error: unknown) => {
    const message = remoteMessageOf(error);
    if (/Download is starting/.test(message))
      throw new SceneError('It is a file to download. Give the URL of an HTML page.');
    const code = /net::\w+/.exec(message)?.[0];
    if (code === undefined) throw error;
    const advice = CONNECTION_ADVICE.find(([pattern]) => pattern.test(code))?.[1];
    throw new SceneError(
      `It does not load (${code}). ${advice ?? 'Check that the URL opens in a browser on this machine.'}`,
    );
  });
  const status = response?.status() ?? 200;
  if (status >= 400) throw new SceneError(describeStatus(status));
}

function describeStatus(status: number): string {
  const advice =
    status === 401 || status === 403 ? LOGIN_ADVICE : status < 500 ? "Check the URL's path." : "See the server's log.";
  return `The server answers with HTTP status ${status}. ${advice}`;
}

/** What the page itself logs, as in Node. The browser's own messages have no arguments, and are faults if they matter. */
function forward(message: ConsoleMessage, site: Site): void {
  const type = message.type();
  const text = site.tidy(message.text());
  if (message.args().length === 0 || type === 'debug' || text.includes('blocked by Playwright')) return;
  console[type === 'error' || type === 'warning' ? 'error' : 'log'](text);
}

interface Job<Result> {
  /** Gives what is wanted of the canvas, with the faults that the page itself can see. */
  take(canvas: RemoteCanvas): Promise<Result>;
  scriptOptions?: CaptureOptions;
}

async function runIn<Result extends Diagnosis>(
  context: BrowserContext,
  site: Site,
  options: PageOptions,
  secondsForPage: number | undefined,
  { take, scriptOptions }: Job<Result>,
): Promise<Result> {
  const { at, canvas, optional, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
  await useInPages(context, { clock: true, optional, threads: threadsWanted(), ...scriptOptions });
  const page = await context.newPage();
  const watch = watchOf(page);
  page.on('console', (message) => forward(message, site));
  let status = 0;
  page.on('response', (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) status = response.status();
  });
  const faultsOf = (): Promise<string[]> =>
    watch.faults({ optional, optionName: '--optional', reasonFor: site.reasonFor });

  const work = async (): Promise<Result> => {
    try {
      await load(page, site.url);
      await advanceToPicture(page, at);
      const result = await take({ frame: page.mainFrame(), canvas });
      return {
        ...result,
        faults: [...(await faultsOf()), ...result.faults].map(site.tidy),
        hints: result.hints.map(site.tidy),
      };
    } catch (error) {
      if (watch.hasCrashed || page.isClosed() || /crashed/i.test(String(error))) {
        throw new SceneError(
          "The browser's tab crashed or was closed. If it ran out of memory, try a smaller --viewport or fewer --jobs.",
        );
      }
      // For an error with an empty body, Chromium shows a page of its own.
      if (status >= 400) throw new SceneError(describeStatus(status));
      if (error instanceof SceneError) throw error;
      throw withCauses(remoteMessageOf(error), await faultsOf(), at);
    }
  };
  const guarded = whileProgressing(page, timeout, 'If it only needs longer, raise --timeout.', work());
  if (secondsForPage === undefined) return guarded;
  const message = new SceneError(`The scene did not finish in ${secondsForPage} s. --timeout gives it longer.`);
  return pTimeout(guarded, { milliseconds: 1000 * (secondsForPage + GRACE_SECONDS), message });
}

function threadsWanted(): number | undefined {
  const threads = Number(process.env.EXACT_GL_THREADS);
  return Number.isInteger(threads) && threads >= 1 ? threads : undefined;
}

function withCauses(message: string, faults: string[], at: number | undefined): SceneError {
  if (!NO_WEBGL.test(message)) return new SceneError([message, ...faults].join('\n'));
  const causes = [...faults, ...message.split('\n').slice(1)];
  const finding = `The page has made no WebGL context${at === undefined ? '' : ` by ${at} ms`}.`;
  if (causes.length === 0) return new NotAScene(`${finding} If it makes one later, give that time with --at.`);
  return new SceneError([`${finding} This went wrong in it:`, ...causes].join('\n'));
}

/** `source` is a file or a URL. Without a `shared` host, a browser is started for this page alone. */
export async function runInBrowser<Result extends Diagnosis>(
  source: string,
  options: PageOptions,
  job: Job<Result>,
  shared?: BrowserHost,
): Promise<Result> {
  const host = shared ?? new BrowserHost();
  let site: Site | undefined;
  try {
    const opened = (site = await openSite(source, options.serve));
    return await host.withContext(contextOptionsFor(options, opened), (context) =>
      runIn(context, opened, options, host.secondsForPage, job),
    );
  } catch (error) {
    if (error instanceof BrowserUnavailable) throw error;
    const message = remoteMessageOf(error);
    throw new (error instanceof NotAScene ? NotAScene : SceneError)(
      `${labelOf(source)}: ${site?.tidy(message) ?? message}`,
    );
  } finally {
    site?.close();
    if (shared === undefined) await host.close();
  }
}

export async function renderInBrowser(source: string, options: PageOptions, shared?: BrowserHost): Promise<Capture> {
  const { image, isPremultiplied, faults, hints, digest } = await runInBrowser(
    source,
    options,
    { take: pictureOf },
    shared,
  );
  return { image, isPremultiplied, faults, hints, digest };
}
