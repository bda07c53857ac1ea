// Fonts: `FontFace`, `document.fonts` and `@font-face`, and the measuring of text for layout.
import type { WindowRealm } from '../document/window-realm.ts';
import { type FontFaceRule, fontFaceRules, styleSheetsOf } from '../layout/style-sheets.ts';
import type { Realm } from '../realm/realm.ts';
import { createFontFaceSet } from './faces/font-face-set.ts';
import { FontFace } from './faces/font-face.ts';
import { facesOf } from './faces/page-faces.ts';
import type { VerticalMetrics } from './files/font-file.ts';
import { closeHarfBuzz } from './files/harfbuzz.ts';
import { layOutLine, pixelMetrics } from './line.ts';
import { DEFAULT_FONT, parseFont } from './shorthand.ts';

export function installFonts(realm: Realm): void {
  realm.defineClasses({ FontFace });
  if (!realm.isWindow) {
    const queueTask = (label: string, run: () => void): void => realm.queueTask(label, run);
    realm.define({ fonts: createFontFaceSet(realm, { queueTask, loadUsedFaces() {} }) });
  }
}

export function installDocumentFonts(realm: WindowRealm): void {
  const { document, watcher } = realm;
  const faces = facesOf(realm);
  // Every piece of text asks for the rules. They are read again only after a change.
  let known: { rules: FontFaceRule[]; version: number } | undefined;
  watcher.onChange(() => (known = undefined));
  faces.readRules = () => {
    watcher.flush();
    const { version } = styleSheetsOf(realm);
    if (known?.version !== version) known = { rules: fontFaceRules(realm), version };
    return known.rules;
  };
  const fonts = createFontFaceSet(realm, {
    queueTask: (label, run) => realm.queueLoad(label, run),
    loadUsedFaces() {
      // To find what is at a point, layout measures all text.
      if (faces.all.some(({ status }) => status === 'unloaded')) document.elementFromPoint(0, 0);
    },
  });
  Object.defineProperty(document, 'fonts', { get: () => fonts, configurable: true });
  realm.onClose(closeHarfBuzz);
}

/** The size of one line, in pixels. `font` is CSS's shorthand. It needs HarfBuzz alone, and does not load Skia. */
export function measureText(
  realm: Realm,
  font: string,
  text: string,
): VerticalMetrics & { width: number; xHeight: number } {
  const context = { parentSize: () => 16, viewport: realm.environment.viewport };
  const { width, primary } = layOutLine(realm, parseFont(font, context) ?? { ...DEFAULT_FONT, size: 16 }, text, {});
  return { width, xHeight: primary.file.xHeight * primary.size, ...pixelMetrics(primary) };
}
