// Ends the wait for a page that has stopped getting anywhere.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { SceneError } from '../../errors.ts';
import { withoutCredentials } from '../../page/urls.ts';
import { watchOf } from './page-watch.ts';

const CHECK_MS = 250;
const STATE = '[performance.now(), ...(globalThis.exactGL?.waitingFor() ?? [])]';

function describeStall(page: Page, isAnswering: boolean, seconds: number, waits: string[]): string {
  const watch = watchOf(page);
  // A page does not answer before its document has begun to arrive, either.
  if (!isAnswering && !watch.isNavigating)
    return `A script of the page ran for more than ${seconds} s, so it counts as an endless loop.`;
  const loading = watch.loading();
  if (loading.length > 0)
    return `The page waited ${seconds} s for ${loading.join(', ')}. Time stands still while it loads.`;
  return `The page never settles: its time stood still for ${seconds} s, as it does while a worker works or tasks follow one another.${waits.length > 0 ? ` It waits for ${withoutCredentials(waits.join(', '))}.` : ''}`;
}

/**
 * Rejects once the page's clock has not moved, and no request has started or ended, for that many real seconds. A page
 * answers only between its tasks. `advice` says how to wait longer.
 */
export async function whileProgressing<Result>(
  page: Page,
  seconds: number,
  advice: string,
  work: Promise<Result>,
): Promise<Result> {
  const watch = watchOf(page);
  let [isDone, isAnswering] = [false, true];
  let [time, activity, since] = [NaN, watch.activity, performance.now()];
  let waits: string[] = [];
  const ask = async (): Promise<void> => {
    isAnswering = false;
    const [now, ...works] = await page.evaluate<[number, ...string[]]>(STATE).catch((): [number] => [time]);
    waits = works;
    if (!Object.is(now, time)) [time, since] = [now, performance.now()];
    isAnswering = true;
  };
  const guard = async (): Promise<Result> => {
    for (await sleep(CHECK_MS); !isDone; await sleep(CHECK_MS)) {
      if (watch.activity !== activity) [activity, since] = [watch.activity, performance.now()];
      if (performance.now() - since > 1000 * seconds)
        throw new SceneError(`${describeStall(page, isAnswering, seconds, waits)} ${advice}`);
      if (isAnswering) void ask();
    }
    return work;
  };
  return Promise.race([work, guard()]).finally(() => (isDone = true));
}
