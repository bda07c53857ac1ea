// Fill and stroke styles: colours, `CanvasGradient` and `CanvasPattern`.
import { parseColor } from '../../css/color.ts';
import { IDENTITY } from '../../geometry/affine.ts';
import { affineFromInit } from '../../geometry/matrix-init.ts';
import type { Realm } from '../../realm/realm.ts';
import type { Drawing } from '../drawing/drawing.ts';
import type { Gradient, Pattern } from '../drawing/shaders.ts';
import type { Style } from '../drawing/state.ts';
import { drawableSource } from './images.ts';
import { areFinite, ContextMixin, DRAWING, REALM } from './mixins.ts';

const STYLES = new WeakMap<object, Style>();
const REPETITIONS = ['', 'repeat', 'repeat-x', 'repeat-y', 'no-repeat'];

export class CanvasGradient {
  readonly #realm: Realm;
  readonly #stops: Gradient['stops'][number][] = [];

  constructor(realm: Realm, kind: Gradient['kind'], numbers: number[]) {
    if (!areFinite(...numbers)) throw realm.error('TypeError', 'The provided double value is non-finite.');
    const geometry = numbers.map(Number);
    this.#realm = realm;
    STYLES.set(this, { source: this, current: () => ({ kind, geometry, stops: [...this.#stops] }) });
  }

  addColorStop(offset: number, css: unknown): void {
    if (!areFinite(offset)) throw this.#realm.error('TypeError', 'The provided double value is non-finite.');
    if (offset < 0 || offset > 1) throw this.#realm.error('IndexSizeError', `The offset ${offset} is outside 0 to 1.`);
    const color = parseColor(String(css));
    if (color === undefined) throw this.#realm.error('SyntaxError', `'${String(css)}' could not be parsed as a color.`);
    this.#stops.push({ offset: +offset, color });
  }
}

export class CanvasPattern {
  readonly #realm: Realm;
  #pattern: Pattern;

  constructor(realm: Realm, pattern: Pattern) {
    this.#realm = realm;
    this.#pattern = pattern;
    STYLES.set(this, { source: this, current: () => this.#pattern });
  }

  setTransform(matrix?: unknown): void {
    const transform = affineFromInit(this.#realm, matrix);
    if (areFinite(...transform)) this.#pattern = { ...this.#pattern, transform };
  }
}

function valueOf(style: Style): unknown {
  return 'source' in style ? style.source : style.text;
}

function setStyle(drawing: Drawing, name: 'fillStyle' | 'strokeStyle', value: unknown): void {
  const style = STYLES.get(value as object) ?? drawing.parseColor(String(value));
  if (style !== undefined && style !== drawing.state[name]) drawing.update({ [name]: style });
}

export abstract class CanvasFillStrokeStyles extends ContextMixin {
  get fillStyle(): unknown {
    return valueOf(this[DRAWING].state.fillStyle);
  }

  set fillStyle(value: unknown) {
    setStyle(this[DRAWING], 'fillStyle', value);
  }

  get strokeStyle(): unknown {
    return valueOf(this[DRAWING].state.strokeStyle);
  }

  set strokeStyle(value: unknown) {
    setStyle(this[DRAWING], 'strokeStyle', value);
  }

  createLinearGradient(x0: number, y0: number, x1: number, y1: number): CanvasGradient {
    return this[REALM].create(CanvasGradient, 'linear', [x0, y0, x1, y1]);
  }

  createRadialGradient(x0: number, y0: number, r0: number, x1: number, y1: number, r1: number): CanvasGradient {
    const gradient = this[REALM].create(CanvasGradient, 'radial', [x0, y0, r0, x1, y1, r1]);
    if (r0 < 0 || r1 < 0) throw this[REALM].error('IndexSizeError', 'A radius of the gradient is less than 0.');
    return gradient;
  }

  createConicGradient(startAngle: number, x: number, y: number): CanvasGradient {
    return this[REALM].create(CanvasGradient, 'conic', [startAngle, x, y]);
  }

  createPattern(image: unknown, repetition: unknown): CanvasPattern | null {
    const bitmap = drawableSource(this[REALM], image).read();
    const mode = repetition === null ? '' : String(repetition);
    if (!REPETITIONS.includes(mode))
      throw this[REALM].error('SyntaxError', `'${mode}' is not one of ${REPETITIONS.slice(1).join(', ')}.`);
    if (bitmap === null || bitmap.data.length === 0) return null;
    const [repeatsX, repeatsY] = ['repeat-y', 'repeat-x'].map((other) => mode !== other && mode !== 'no-repeat');
    return this[REALM].create(CanvasPattern, { kind: 'pattern', bitmap, repeatsX, repeatsY, transform: IDENTITY });
  }
}
