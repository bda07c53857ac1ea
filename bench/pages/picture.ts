// What both sides of a comparison are asked for, and what they answer.
import type { Image } from '../../support/image/image.ts';

/** They mean what they do for `exact-gl render`. */
export interface PictureOptions {
  serve?: string;
  at?: number;
  viewport: [width: number, height: number];
  canvas?: string;
  /** In seconds. */
  timeout: number;
}

/** Where there is no image, a fault says why. */
export interface Picture {
  image?: Image;
  faults: string[];
}
