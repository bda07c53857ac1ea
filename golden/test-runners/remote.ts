// The assertion for a canvas in a browser, whose picture has to be waited for.
import { existsSync } from 'node:fs';
import { pageOf, type RemoteSubject } from '../../scene/browser/host/remote.ts';
import { DEFAULT_TIMEOUT_MS, settledPicture, STILL_MS } from '../../scene/browser/host/settle.ts';
import { whileProgressing } from '../../scene/browser/host/watchdog.ts';
import { locateBaseline } from '../store/store.ts';
import { isWithinTolerance } from '../store/tolerance.ts';
import { matchesBaseline } from '../store/verify.ts';
import { type AssertionSite, compare, type GoldenOptions, type Outcome, stemOfName, writePolicy } from './compare.ts';

/** Playwright Test has its own limit for a test. Elsewhere, nothing else would end the wait for a page that hangs. */
const STALL_SECONDS = 30;

export async function compareRemote(
  subject: RemoteSubject,
  name: string,
  options: GoldenOptions,
  call: AssertionSite,
): Promise<Outcome> {
  const { dir = call.dir, tolerance = {}, timeout = call.timeout ?? DEFAULT_TIMEOUT_MS } = options;
  const { testInfo } = call;
  const stem = stemOfName(name);
  const takesOther = writePolicy(options) === 'all' || !existsSync(locateBaseline(dir, stem));
  // Making sure of a new picture takes time that the test's later runs will not need.
  if (takesOther && testInfo !== undefined && testInfo.timeout > 0) testInfo.setTimeout(testInfo.timeout + STILL_MS);

  const waiting = settledPicture(
    subject,
    { ...options, timeout },
    {
      takesOther,
      isExpected: ({ image }) =>
        matchesBaseline(stem, image, { dir, tolerance: call.replacesTolerated ? {} : tolerance }),
      isAlike: (a, b) => isWithinTolerance(a, b, tolerance),
    },
  );
  const seconds = Math.max(STALL_SECONDS, timeout / 1000);
  const advice = 'If it only needs longer, raise the option "timeout".';
  const guarded = async (): Promise<Awaited<typeof waiting>> =>
    whileProgressing(await pageOf(subject), seconds, advice, waiting);
  const { capture, doubt } = await (testInfo === undefined ? guarded() : waiting);
  return compare(() => capture, name, options, { ...call, waited: { doubt } });
}
