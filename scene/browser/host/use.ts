// Gives the script to the pages of a Playwright page or context.
import type { BrowserContext, Page } from 'playwright-core';
import { z } from 'zod';
import { describeIssue } from '../../../support/messages.ts';
import type { UseOptions } from '../options.ts';
import { browserScript } from '../source.ts';
import { watchOf } from './page-watch.ts';
import { reportRequestedScripts } from './requested-scripts.ts';

const schema = z.strictObject({
  clock: z.boolean().optional(),
  capture: z.boolean().optional(),
  threads: z.int().min(1).optional(),
  optional: z.array(z.string().min(1)).optional(),
});

/** By page or context. A test runner may load the package twice, so the key is a registered one. */
const USES = ((globalThis as Record<symbol, WeakMap<object, UseOptions> | undefined>)[Symbol.for('exact-gl.uses')] ??=
  new WeakMap());

/** Undefined if neither the page nor its context has been given exact-gl. */
export const useOf = (page: Page): UseOptions | undefined => USES.get(page) ?? USES.get(page.context());

/** A document keeps the first copy of the script that it gets, so a second call cannot change its options. */
function checkAgainst(earlier: UseOptions | undefined, later: UseOptions): void {
  const keyOf = ({ clock = false, capture = false, threads }: UseOptions): string => [clock, capture, threads].join();
  if (earlier === undefined || keyOf(earlier) === keyOf(later)) return;
  throw new Error(
    `useExactGL was already called for this page or its context, with ${JSON.stringify(earlier)}. ` +
      'Call it once, or use a new context for the other options.',
  );
}

export function checkUse(target: Page | BrowserContext, options: UseOptions): void {
  if (typeof target?.addInitScript !== 'function') {
    throw new TypeError('useExactGL takes a Playwright page or browser context, as in useExactGL(page).');
  }
  const { error } = schema.safeParse(options);
  if (error !== undefined) throw new TypeError(`The options of useExactGL are wrong. ${describeIssue(error)}.`);
}

export async function useInPages(target: Page | BrowserContext, options: UseOptions): Promise<void> {
  const pages = 'pages' in target ? target.pages() : [target];
  const earlier = 'pages' in target ? USES.get(target) : useOf(target);
  for (const other of [earlier, ...pages.map(useOf)]) checkAgainst(other, options);
  USES.set(target, { ...options, optional: [...(earlier?.optional ?? []), ...(options.optional ?? [])] });
  if (earlier !== undefined) return;

  pages.forEach(watchOf);
  if ('pages' in target) target.on('page', watchOf);
  if (options.clock) await reportRequestedScripts(target);
  const script = await browserScript({ ...options, digest: true });
  await target.addInitScript(script);
  // `setContent` writes into the blank document that a page starts with, which is already there.
  await Promise.all(pages.filter((page) => page.url() === 'about:blank').map((page) => page.evaluate(script)));
}
