// Drawing rectangles and paths, clipping, and asking what a path covers.
import { invert, isInvertible, multiply, rowsOf } from '../../geometry/affine.ts';
import { imageInfoOf } from '../../skia/images.ts';
import { skia, withOwned } from '../../skia/load.ts';
import { setStroke } from '../drawing/compositing.ts';
import type { Drawing, Rectangle } from '../drawing/drawing.ts';
import { type Commands, isOnePoint, Outline, skiaPathOf, transformed } from '../drawing/outline.ts';
import { areFinite, ContextMixin, DRAWING, REALM, tooFewArguments } from './mixins.ts';
import { commandsOf } from './path.ts';

/** `isPointInStroke` draws what lies within this part of a pixel around the point. */
const PROBE_SIZE = 1 / 64;

export function rectangleOf(x: number, y: number, width: number, height: number): Rectangle {
  return [+x + Math.min(width, 0), +y + Math.min(height, 0), +x + Math.max(width, 0), +y + Math.max(height, 0)];
}

/** Takes a `Path2D` off the front of the arguments. Without one, it is the current path, in the user's coordinates. */
function takePath(drawing: Drawing, args: unknown[]): Commands {
  const commands = commandsOf(args[0]);
  if (commands !== undefined) args.shift();
  return commands ?? transformed(drawing.path.commands, invert(drawing.state.transform));
}

function ruleOf({ realm }: Drawing, value: unknown = 'nonzero'): CanvasFillRule {
  const rule = String(value);
  if (rule === 'nonzero' || rule === 'evenodd') return rule;
  throw realm.error('TypeError', `The provided value '${rule}' is not a valid enum value of type CanvasFillRule.`);
}

function drawPath(drawing: Drawing, use: 'fillStyle' | 'strokeStyle', commands: Commands, rule: CanvasFillRule): void {
  if (isOnePoint(commands)) return;
  drawing.draw(
    { ...drawing.styleFor(use), draw: (canvas, paint, own) => canvas.drawPath(skiaPathOf(commands, rule, own), paint) },
    { numbers: commands.length },
  );
}

function hidesAll(drawing: Drawing, rectangle: Rectangle): boolean {
  const { fillStyle, globalAlpha, globalCompositeOperation, filter } = drawing.state;
  const isOpaque = 'rgba' in fillStyle && fillStyle.rgba[3] * globalAlpha === 1 && filter.steps.length === 0;
  return isOpaque && globalCompositeOperation === 'source-over' && drawing.isCoveredBy(rectangle);
}

export abstract class CanvasShapes extends ContextMixin {
  clearRect(x: number, y: number, width: number, height: number): void {
    const drawing = this[DRAWING];
    const { transform, clip } = drawing.state;
    if (!areFinite(x, y, width, height) || !isInvertible(transform)) return;
    const rectangle = rectangleOf(x, y, width, height);
    if (drawing.isCoveredBy(rectangle)) return drawing.clear();
    drawing.surface?.add({
      clip,
      run(canvas, own) {
        const { Paint, BlendMode } = skia();
        const black = own(new Paint());
        black.setBlendMode(drawing.settings.alpha ? BlendMode.Clear : BlendMode.Src);
        canvas.save();
        canvas.concat(rowsOf(transform));
        canvas.drawRect4f(...rectangle, black);
        canvas.restore();
      },
    });
  }

  fillRect(x: number, y: number, width: number, height: number): void {
    if (!areFinite(x, y, width, height)) return;
    const drawing = this[DRAWING];
    const rectangle = rectangleOf(x, y, width, height);
    if (hidesAll(drawing, rectangle)) drawing.clear();
    drawing.draw({ ...drawing.styleFor('fillStyle'), draw: (canvas, paint) => canvas.drawRect4f(...rectangle, paint) });
  }

  strokeRect(x: number, y: number, width: number, height: number): void {
    if (!areFinite(x, y, width, height) || (+width === 0 && +height === 0)) return;
    const drawing = this[DRAWING];
    const rectangle = rectangleOf(x, y, width, height);
    if (+width !== 0 && +height !== 0) {
      return drawing.draw({
        ...drawing.styleFor('strokeStyle'),
        draw: (canvas, paint) => canvas.drawRect4f(...rectangle, paint),
      });
    }
    const line = new Outline();
    line.moveTo(rectangle[0], rectangle[1]);
    line.lineTo(rectangle[2], rectangle[3]);
    line.closePath();
    drawPath(drawing, 'strokeStyle', line.commands, 'nonzero');
  }

  beginPath(): void {
    this[DRAWING].path = new Outline();
  }

  fill(...args: unknown[]): void {
    const commands = takePath(this[DRAWING], args);
    drawPath(this[DRAWING], 'fillStyle', commands, ruleOf(this[DRAWING], args[0]));
  }

  stroke(...args: unknown[]): void {
    if (args.length > 0 && commandsOf(args[0]) === undefined)
      throw this[REALM].error('TypeError', "Failed to execute 'stroke': parameter 1 is not of type 'Path2D'.");
    drawPath(this[DRAWING], 'strokeStyle', takePath(this[DRAWING], args), 'nonzero');
  }

  clip(...args: unknown[]): void {
    const drawing = this[DRAWING];
    const { transform, clip: outer } = drawing.state;
    const commands = transformed(takePath(drawing, args), transform);
    const rule = ruleOf(drawing, args[0]);
    if (isInvertible(transform)) drawing.update({ clip: { outer, depth: (outer?.depth ?? 0) + 1, commands, rule } });
  }

  isPointInPath(...args: number[]): boolean {
    const drawing = this[DRAWING];
    const commands = transformed(takePath(drawing, args), drawing.state.transform);
    if (args.length < 2) throw tooFewArguments(this[REALM], 'isPointInPath', 2, args.length);
    const [x, y, rule] = [+args[0], +args[1], ruleOf(drawing, args[2])];
    if (!areFinite(x, y) || !isInvertible(drawing.state.transform)) return false;
    return withOwned((own) => skiaPathOf(commands, rule, own).contains(x, y));
  }

  isPointInStroke(...args: number[]): boolean {
    const { state } = this[DRAWING];
    const commands = takePath(this[DRAWING], args);
    if (args.length < 2) throw tooFewArguments(this[REALM], 'isPointInStroke', 2, args.length);
    const [x, y] = args;
    if (!areFinite(x, y) || !isInvertible(state.transform)) return false;
    // Skia gives no outline of a dashed stroke, so this draws it, enlarged, onto one pixel.
    const { MakeSurface, Paint } = skia();
    const surface = MakeSurface(1, 1)!;
    return withOwned((own) => {
      own({ delete: () => surface.dispose() });
      const [canvas, paint, zoom] = [surface.getCanvas(), own(new Paint()), 1 / PROBE_SIZE];
      paint.setAntiAlias(true);
      setStroke(paint, state, own);
      canvas.concat(rowsOf(multiply([zoom, 0, 0, zoom, 0.5 - x * zoom, 0.5 - y * zoom], state.transform)));
      canvas.drawPath(skiaPathOf(commands, 'nonzero', own), paint);
      return canvas.readPixels(0, 0, imageInfoOf({ width: 1, height: 1, premultiplied: true }))![3] > 0;
    });
  }
}
