// In the browser: takes the picture of a canvas, with the faults behind it.
import type { Agent } from '../../page/browser/agent.ts';
import { ALL_BACKINGS } from '../../page/browser/canvas/canvases.ts';
import { chooseCanvas } from '../../page/browser/canvas/choose.ts';
import { canvasRequest, isLinked } from '../../page/browser/canvas/placeholders.ts';
import { type AnyCanvas, OTHER_CANVASES } from '../../page/browser/canvas/registry.ts';
import { flipRows } from '../../support/image/image.ts';
import { type Capture, captureOfShown } from '../faults.ts';

export interface Picture extends Capture {
  /** False for a 2D canvas, and for one whose worker has ended. */
  isWebGL: boolean;
}

function checkSize({ width, height }: AnyCanvas): void {
  if (width * height === 0) throw new Error(`The canvas is ${width}x${height}, so it has no picture. Give it a size.`);
}

const webglPictureOf = canvasRequest('picture', ({ agent, canvas, surface }): Picture => {
  checkSize(canvas);
  const { isPremultiplied, untapped } = surface;
  const image = surface.frame();
  if (image === null) throw new Error(`The canvas lost its context, and so its picture. ${surface.whyLost}`.trim());
  const shown = { image, isPremultiplied, isWebGL: true, contexts: [untapped], faults: [...agent.faults] };
  return { ...captureOfShown(shown), isWebGL: true };
});

/** Its faults are those of the WebGL canvases that the page has read, and may have copied to it. */
function otherPictureOf({ global, faults }: Agent, canvas: AnyCanvas): Picture {
  if (!OTHER_CANVASES.has(canvas) && !isLinked(canvas)) {
    const reason =
      "The canvas has no context, or it got one before exact-gl's script ran. That script must come first.";
    throw new Error([reason, ...faults].join('\n'));
  }
  checkSize(canvas);
  const { width, height } = canvas;
  const context = new global.OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(canvas, 0, 0);
  const data = flipRows({ width, height, data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) });
  const read = ALL_BACKINGS.members.filter(({ surface }) => surface.hasDrawn && surface.wasRead);
  const contexts = read.map(({ surface }) => surface.untapped);
  const shown = {
    image: { width, height, data },
    isPremultiplied: false,
    isWebGL: false,
    contexts,
    faults: [...faults],
  };
  return { ...captureOfShown(shown), isWebGL: false };
}

/** Of a canvas, of the one that a selector matches, or else of the largest with a WebGL context. */
export async function takePicture(agent: Agent, wanted?: AnyCanvas | string): Promise<Picture> {
  const canvas = await chooseCanvas(agent, wanted);
  const picture = (await webglPictureOf(canvas)) ?? otherPictureOf(agent, canvas);
  return { ...picture, faults: [...new Set([...agent.faults, ...picture.faults])] };
}
