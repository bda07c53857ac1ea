// Turns text into positioned glyphs with HarfBuzz, as Chromium does. This calls its C API in WebAssembly directly,
// since the package's own wrapper can only be loaded asynchronously.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { WasmCache } from '../../skia/cache.ts';
import type { FontFile, Settings, SizedFont } from './font-file.ts';

type HarfBuzz = Record<`hb_${string}` | 'malloc' | 'free' | '__wasm_call_ctors', (...args: number[]) => number> & {
  memory: WebAssembly.Memory;
};

/** Distances are in pixels, and `y` points down. */
export interface Glyph {
  id: number;
  /** Where in the text the characters start that it stands for. */
  cluster: number;
  advance: number;
  x: number;
  y: number;
}

const PAGE_BYTES = 65536;
/** Positions are fixed-point numbers with 16 fraction bits. */
const ONE = 65536;
const MEMORY_MODE_WRITABLE = 2;
const [LEFT_TO_RIGHT, RIGHT_TO_LEFT] = [4, 5];
/** The size of both `hb_glyph_info_t` and `hb_glyph_position_t`, in 32-bit words. */
const GLYPH_WORDS = 5;

let module: WebAssembly.Module | undefined;
let loaded: HarfBuzz | undefined;

function harfBuzz(): HarfBuzz {
  if (loaded !== undefined) return loaded;
  module ??= new WebAssembly.Module(
    readFileSync(createRequire(import.meta.url).resolve('harfbuzzjs/dist/harfbuzz.wasm')),
  );
  const abort = (): never => {
    throw new Error('HarfBuzz failed to shape a text.');
  };
  const grow = (size: number): number => {
    const { memory } = loaded!;
    memory.grow(Math.ceil(((size >>> 0) - memory.buffer.byteLength) / PAGE_BYTES) + 16);
    return 1;
  };
  const { exports } = new WebAssembly.Instance(module, {
    wasi_snapshot_preview1: { proc_exit: abort },
    env: {
      emscripten_resize_heap: grow,
      _abort_js: abort,
      _setitimer_js: abort,
      _emscripten_runtime_keepalive_clear: abort,
    },
  });
  loaded = exports as HarfBuzz;
  loaded.__wasm_call_ctors();
  return loaded;
}

function copyIn(bytes: Uint8Array): number {
  const pointer = harfBuzz().malloc(bytes.length);
  new Uint8Array(harfBuzz().memory.buffer).set(bytes, pointer);
  return pointer;
}

const shapingFonts = new WasmCache<FontFile, { font: number; data: number }>(64 << 20, ({ font, data }) => {
  harfBuzz().hb_font_destroy(font);
  harfBuzz().free(data);
});

/** The next text gets a new instance, which nothing that came before can have left in a bad state. */
export function closeHarfBuzz(): void {
  shapingFonts.releaseAll();
  loaded = undefined;
}

function fontOf(file: FontFile): number {
  return shapingFonts.use(file, file.forShaping.length, () => {
    const hb = harfBuzz();
    const data = copyIn(file.forShaping);
    const blob = hb.hb_blob_create(data, file.forShaping.length, MEMORY_MODE_WRITABLE, 0, 0);
    const face = hb.hb_face_create(blob, 0);
    const font = hb.hb_font_create(face);
    hb.hb_face_destroy(face);
    hb.hb_blob_destroy(blob);
    return { font, data };
  }).font;
}

export function hasGlyph(file: FontFile, codePoint: number): boolean {
  const hb = harfBuzz();
  const glyph = hb.malloc(4);
  const found = hb.hb_font_get_nominal_glyph(fontOf(file), codePoint, glyph);
  hb.free(glyph);
  return found !== 0;
}

/** An array of `hb_feature_t` or `hb_variation_t`. Both start with a tag and a value. */
function copySettingsIn(settings: Settings, kind: 'features' | 'variations'): [pointer: number, count: number] {
  const entries = Object.entries(settings);
  const stride = kind === 'features' ? 16 : 8;
  const bytes = Buffer.alloc(stride * entries.length);
  for (const [index, [tag, value]] of entries.entries()) {
    const start = stride * index;
    bytes.writeUInt32LE(Buffer.from(tag, 'latin1').readUInt32BE(), start);
    if (kind === 'variations') bytes.writeFloatLE(value, start + 4);
    else bytes.fill(255, start + 12, start + 16).writeUInt32LE(value >>> 0, start + 4);
  }
  return [copyIn(bytes), entries.length];
}

/** The glyphs from left to right. `x` and `y` are offsets from the pen's position. */
export function shapeRun(text: string, sized: SizedFont, features: Settings, isRightToLeft: boolean): Glyph[] {
  const hb = harfBuzz();
  const font = fontOf(sized.file);
  // A rasterizer takes sizes in 64ths of a pixel, and the advances must be its own.
  const scale = (Math.trunc(sized.size * 64) / 64) * ONE;
  const variationList = copySettingsIn(sized.variations, 'variations');
  const featureList = copySettingsIn({ ...sized.features, ...features }, 'features');
  const characters = copyIn(Buffer.from(text, 'utf16le'));
  const buffer = hb.hb_buffer_create();
  hb.hb_font_set_scale(font, scale, scale);
  if (sized.file.axes.size > 0) hb.hb_font_set_variations(font, ...variationList);
  hb.hb_buffer_add_utf16(buffer, characters, text.length, 0, text.length);
  hb.hb_buffer_set_direction(buffer, isRightToLeft ? RIGHT_TO_LEFT : LEFT_TO_RIGHT);
  hb.hb_buffer_guess_segment_properties(buffer);
  hb.hb_shape(font, buffer, ...featureList);
  const infos = hb.hb_buffer_get_glyph_infos(buffer, 0) / 4;
  const positions = hb.hb_buffer_get_glyph_positions(buffer, 0) / 4;
  const words = new Int32Array(hb.memory.buffer);
  const glyphs = Array.from({ length: hb.hb_buffer_get_length(buffer) }, (_, index) => {
    const [info, position] = [infos + index * GLYPH_WORDS, positions + index * GLYPH_WORDS];
    const [advance, x, y] = [words[position] / ONE, words[position + 2] / ONE, -words[position + 3] / ONE];
    return { id: words[info], cluster: words[info + 2], advance, x, y };
  });
  hb.hb_buffer_destroy(buffer);
  for (const pointer of [variationList[0], featureList[0], characters]) hb.free(pointer);
  return glyphs;
}
