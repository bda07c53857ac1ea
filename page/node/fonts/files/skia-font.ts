// Hands fonts to Skia, which draws their glyphs and knows their bounds.
import type { Font, Typeface } from 'canvaskit-wasm';
import { WasmCache } from '../../skia/cache.ts';
import { type Own, skia, withOwned } from '../../skia/load.ts';
import type { FontFile, Settings, SizedFont } from './font-file.ts';

const ITALIC_SKEW = -0.25;
/** An animation of a font's weight makes a new instance in every frame. */
const MOST_INSTANCES = 32;

/** Each file's typefaces, by their variations. Null stands for a file that Skia cannot read. */
const typefaces = new WasmCache<FontFile, Map<string, Typeface | null>>(64 << 20, (instances) => {
  for (const typeface of instances.values()) typeface?.delete();
});

/** Undefined if the file's outlines are damaged. */
export function skiaFontOf(sized: SizedFont, isHinted: boolean, own: Own): Font | undefined {
  const { Font, FontEdging, FontHinting } = skia();
  const typeface = typefaceOf(sized);
  if (typeface === null) return undefined;
  const font = own(new Font(typeface, sized.size, 1, sized.isSyntheticItalic ? ITALIC_SKEW : 0));
  font.setEmbolden(sized.isSyntheticBold);
  font.setEdging(FontEdging.AntiAlias);
  font.setHinting(isHinted ? FontHinting.Slight : FontHinting.None);
  font.setSubpixel(true);
  font.setLinearMetrics(true);
  font.setEmbeddedBitmaps(true);
  return font;
}

function typefaceOf({ file, variations }: SizedFont): Typeface | null {
  const key = JSON.stringify(variations);
  if (typefaces.peek(file)?.size === MOST_INSTANCES) typefaces.release(file);
  const instances = typefaces.use(file, file.forDrawing.length, () => new Map());
  if (!instances.has(key)) {
    const bytes = new Uint8Array(file.forDrawing).buffer;
    instances.set(key, key === '{}' ? skia().Typeface.MakeTypefaceFromData(bytes) : instanceOf(bytes, variations));
  }
  return instances.get(key)!;
}

/** CanvasKit sets a font's axes only for a paragraph, so this lays one out and takes its typeface. */
function instanceOf(bytes: ArrayBuffer, variations: Settings): Typeface | null {
  const { ParagraphBuilder, ParagraphStyle, TypefaceFontProvider } = skia();
  return withOwned((own) => {
    const provider = own(TypefaceFontProvider.Make());
    provider.registerFont(bytes, 'font');
    const fontVariations = Object.entries(variations).map(([axis, value]) => ({ axis, value }));
    const style = new ParagraphStyle({ textStyle: { fontFamilies: ['font'], fontVariations } });
    const builder = own(ParagraphBuilder.MakeFromFontProvider(style, provider));
    builder.addText('x');
    const paragraph = own(builder.build());
    paragraph.layout(1000);
    return paragraph.getShapedLines()[0]?.runs[0]?.typeface ?? null;
  });
}
