// Finds the canvas whose picture is wanted.
import { largestCanvas, selectCanvas } from '../../webgl/choose.ts';
import type { Agent } from '../agent.ts';
import { ALL_BACKINGS } from './canvases.ts';
import { canvasRequest, PLACEHOLDERS } from './placeholders.ts';
import type { AnyCanvas } from './registry.ts';

const statusOf = canvasRequest('status', ({ surface }) => surface.status);

/** The page has nothing to take a picture of. */
export const NO_WEBGL = 'The page has made no WebGL context.';

/** The given canvas, the one that a selector matches, or else the largest with a WebGL context, frames included. */
export async function chooseCanvas({ global, faults }: Agent, wanted?: AnyCanvas | string | null): Promise<AnyCanvas> {
  if (typeof wanted === 'string') {
    const found = selectCanvas(global.document, wanted);
    if (typeof found === 'string') throw new Error(found);
    return found;
  }
  if (wanted !== undefined && wanted !== null) {
    if (typeof wanted.getContext === 'function') return wanted;
    const { localName } = wanted as Element;
    throw new TypeError(`Expected a canvas, and got ${localName === undefined ? String(wanted) : `a <${localName}>`}.`);
  }
  const canvases = new Set([
    ...ALL_BACKINGS.members.map(({ element, canvas }) => element ?? canvas),
    ...PLACEHOLDERS.members,
  ]);
  const described = await Promise.all(
    Array.from(canvases, async (canvas) => ({ canvas, status: await statusOf(canvas) })),
  );
  const largest = largestCanvas(
    described.filter(({ status }) => status !== undefined),
    ({ canvas, status }) => ({
      ...status!,
      isInDocument: 'isConnected' in canvas && canvas.isConnected && canvas.ownerDocument.defaultView !== null,
    }),
  );
  if (largest === undefined) throw new Error([NO_WEBGL, ...faults].join('\n'));
  return largest.canvas;
}
