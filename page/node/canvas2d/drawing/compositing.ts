// HTML's "drawing model": how one shape gets its style, its filter and its shadow, and is composited onto the canvas.
import type { BlendMode, Canvas, ImageFilter, Paint } from 'canvaskit-wasm';
import type { Color } from '../../css/color.ts';
import { rowsOf } from '../../geometry/affine.ts';
import { type Own, skia } from '../../skia/load.ts';
import { skiaFilterOf } from './filter.ts';
import { type Gradient, gradientShader, type Pattern, patternShader, type Smoothing } from './shaders.ts';
import { BLEND_MODES, type State } from './state.ts';

export interface Shape {
  /** An image has none. */
  readonly style?: Color | Gradient | Pattern;
  readonly isStroked?: boolean;
  readonly isText?: boolean;
  /** The canvas has the state's transform. */
  draw(canvas: Canvas, paint: Paint, own: Own): void;
}

/** These also change the pixels that the shape does not cover. */
const UNBOUNDED_OPERATIONS = ['source-in', 'source-out', 'destination-in', 'destination-atop'];

export function smoothingOf(state: State): Smoothing {
  return state.imageSmoothingEnabled ? state.imageSmoothingQuality : 'none';
}

export function hasShadow({ shadowColor, shadowBlur, shadowOffsetX, shadowOffsetY }: State): boolean {
  return shadowColor.rgba[3] > 0 && (shadowBlur > 0 || shadowOffsetX !== 0 || shadowOffsetY !== 0);
}

export function setStroke(paint: Paint, state: State, own: Own): void {
  const { PaintStyle, StrokeCap, StrokeJoin, PathEffect } = skia();
  paint.setStyle(PaintStyle.Stroke);
  paint.setStrokeWidth(state.lineWidth);
  paint.setStrokeMiter(state.miterLimit);
  paint.setStrokeCap({ butt: StrokeCap.Butt, round: StrokeCap.Round, square: StrokeCap.Square }[state.lineCap]);
  paint.setStrokeJoin({ miter: StrokeJoin.Miter, round: StrokeJoin.Round, bevel: StrokeJoin.Bevel }[state.lineJoin]);
  if (state.lineDash.length > 0)
    paint.setPathEffect(own(PathEffect.MakeDash([...state.lineDash], state.lineDashOffset)));
}

function paintOf({ style, isStroked, isText }: Shape, state: State, own: Own): Paint {
  const { BlurStyle, MaskFilter, Paint } = skia();
  const paint = own(new Paint());
  paint.setAntiAlias(true);
  // CanvasKit applies a strong gamma to the edges of glyphs, which makes dark text thin and light text bold. Chromium
  // applies next to none. Any mask filter turns it off, and this one is too narrow to do anything else.
  if (isText) paint.setMaskFilter(own(MaskFilter.MakeBlur(BlurStyle.Normal, 0.01, false)));
  if (isStroked) setStroke(paint, state, own);
  if (style === undefined) paint.setAlphaf(state.globalAlpha);
  else if ('rgba' in style) {
    const [red, green, blue, alpha] = style.rgba;
    paint.setColorComponents(red, green, blue, alpha * state.globalAlpha);
  } else {
    const isPattern = style.kind === 'pattern';
    const shader = isPattern
      ? patternShader(style, smoothingOf(state), state.transform, own)
      : gradientShader(style, own);
    paint.setShader(shader);
    paint.setDither(!isPattern);
    paint.setAlphaf(shader === null ? 0 : state.globalAlpha);
  }
  return paint;
}

/** The canvas has the state's clip, and no transform. */
export function composite(canvas: Canvas, shape: Shape, state: State, own: Own): void {
  const { BlendMode, BlurStyle, ColorFilter, ImageFilter, MaskFilter, Paint, TRANSPARENT } = skia();
  const { globalCompositeOperation: operation, shadowOffsetX, shadowOffsetY } = state;
  const paint = paintOf(shape, state, own);
  const filter = skiaFilterOf(state.filter.steps, own);
  const deviation = state.shadowBlur / 2;
  const shadowColor = Float32Array.from(state.shadowColor.rgba);

  const draw = (using: Paint, mode: BlendMode, offsetX = 0, offsetY = 0): void => {
    using.setBlendMode(mode);
    canvas.save();
    canvas.translate(offsetX, offsetY);
    canvas.concat(rowsOf(state.transform));
    shape.draw(canvas, using, own);
    canvas.restore();
  };
  const drawInLayer = (effect: ImageFilter | null, mode: BlendMode): void => {
    const layer = own(new Paint());
    layer.setBlendMode(mode);
    layer.setImageFilter(effect);
    canvas.saveLayer(layer);
    draw(paint, BlendMode.SrcOver);
    canvas.restore();
  };

  const mode = BlendMode[BLEND_MODES[operation]];
  const needsLayer = filter !== null || UNBOUNDED_OPERATIONS.includes(operation);
  const isImage = shape.style === undefined || 'bitmap' in shape.style;
  if (operation === 'copy') canvas.clear(TRANSPARENT);
  else if (hasShadow(state) && (needsLayer || isImage)) {
    const shadow = ImageFilter.MakeDropShadowOnly(
      shadowOffsetX,
      shadowOffsetY,
      deviation,
      deviation,
      shadowColor,
      filter,
    );
    drawInLayer(own(shadow), mode);
  } else if (hasShadow(state)) {
    // A shape's shadow is its own coverage, blurred. That needs no layer.
    const shadow = own(paint.copy());
    shadow.setColorFilter(own(ColorFilter.MakeBlend(shadowColor, BlendMode.SrcIn)));
    if (deviation > 0) shadow.setMaskFilter(own(MaskFilter.MakeBlur(BlurStyle.Normal, deviation, false)));
    draw(shadow, mode, shadowOffsetX, shadowOffsetY);
  }
  if (needsLayer) drawInLayer(filter, mode);
  else draw(paint, mode);
}
