// The web APIs that we add to a DOM library's, in the order in which they are installed.
import { installAudio } from './audio/index.ts';
import { installCanvasElement, installCanvases } from './canvas/index.ts';
import { installContext2d } from './canvas2d/index.ts';
import { installInteraction } from './document/interaction.ts';
import type { WindowRealm } from './document/window-realm.ts';
import { installDocumentFonts, installFonts } from './fonts/index.ts';
import { installGeometry } from './geometry/index.ts';
import { installImageElement } from './images/elements/image-element.ts';
import { installMediaElements } from './images/elements/media-element.ts';
import { installImages } from './images/index.ts';
import { installLayout } from './layout/index.ts';
import { installLoading, installWindowSockets } from './loading/index.ts';
import type { Realm } from './realm/realm.ts';
import { installWorkers } from './workers/index.ts';

/** What windows and workers both have. */
export const COMMON_APIS: ((realm: Realm) => void)[] = [
  installLoading,
  installWorkers,
  installImages,
  installGeometry,
  installFonts,
  installContext2d,
  installCanvases,
];

/** What needs a document. */
export const WINDOW_APIS: ((realm: WindowRealm) => void)[] = [
  installInteraction,
  installAudio,
  installWindowSockets,
  installLayout,
  installDocumentFonts,
  installImageElement,
  installMediaElements,
  installCanvasElement,
];
