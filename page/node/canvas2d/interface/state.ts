// The context's state: saving it, its transform, and its plain attributes.
import { lengthUnits } from '../../css/values.ts';
import { type Affine, IDENTITY, multiply, rotation } from '../../geometry/affine.ts';
import { DOMMatrix } from '../../geometry/dom-matrix.ts';
import { affineFromInit } from '../../geometry/matrix-init.ts';
import { defineMembers } from '../../realm/expose.ts';
import type { Drawing } from '../drawing/drawing.ts';
import { parseFilter } from '../drawing/filter.ts';
import { KEYWORDS, NUMBERS, type State } from '../drawing/state.ts';
import { areFinite, ContextMixin, DRAWING, REALM, tooFewArguments } from './mixins.ts';

function append(drawing: Drawing, transform: Affine): void {
  if (areFinite(...transform)) drawing.update({ transform: multiply(drawing.state.transform, transform) });
}

export abstract class CanvasState extends ContextMixin {
  get canvas(): object {
    return this[DRAWING].canvas;
  }

  getContextAttributes(): object {
    const { Object } = this[REALM].builtIns;
    return Object.assign(new Object(), this[DRAWING].settings, { colorSpace: 'srgb', colorType: 'unorm8' });
  }

  isContextLost(): boolean {
    return false;
  }

  save(): void {
    this[DRAWING].saved.push(this[DRAWING].state);
  }

  restore(): void {
    this[DRAWING].state = this[DRAWING].saved.pop() ?? this[DRAWING].state;
  }

  reset(): void {
    this[DRAWING].reset();
  }

  scale(x: number, y: number): void {
    append(this[DRAWING], [+x, 0, 0, +y, 0, 0]);
  }

  rotate(angle: number): void {
    append(this[DRAWING], rotation(+angle));
  }

  translate(x: number, y: number): void {
    append(this[DRAWING], [1, 0, 0, 1, +x, +y]);
  }

  transform(a: number, b: number, c: number, d: number, e: number, f: number): void {
    append(this[DRAWING], [+a, +b, +c, +d, +e, +f]);
  }

  getTransform(): DOMMatrix {
    return this[REALM].create(DOMMatrix, this[DRAWING].state.transform);
  }

  setTransform(...args: number[]): void {
    if (args.length > 1 && args.length < 6) throw tooFewArguments(this[REALM], 'setTransform', 6, args.length);
    const [a, b, c, d, e, f] = args;
    const transform: Affine = args.length > 1 ? [+a, +b, +c, +d, +e, +f] : affineFromInit(this[REALM], a);
    if (areFinite(...transform)) this[DRAWING].update({ transform });
  }

  resetTransform(): void {
    this[DRAWING].update({ transform: IDENTITY });
  }

  setLineDash(segments: Iterable<number>): void {
    if (typeof segments !== 'object' || segments?.[Symbol.iterator] === undefined)
      throw this[REALM].error('TypeError', "Failed to execute 'setLineDash': The value is not a sequence.");
    const lengths = Array.from(segments, Number);
    if (!lengths.every((length) => length >= 0 && length < Infinity)) return;
    this[DRAWING].update({ lineDash: lengths.length % 2 === 0 ? lengths : [...lengths, ...lengths] });
  }

  getLineDash(): number[] {
    return this[REALM].builtIns.Array.from(this[DRAWING].state.lineDash);
  }

  get imageSmoothingEnabled(): boolean {
    return this[DRAWING].state.imageSmoothingEnabled;
  }

  set imageSmoothingEnabled(value: unknown) {
    this[DRAWING].update({ imageSmoothingEnabled: Boolean(value) });
  }

  get shadowColor(): string {
    return this[DRAWING].state.shadowColor.text;
  }

  set shadowColor(value: unknown) {
    const shadowColor = this[DRAWING].parseColor(String(value));
    if (shadowColor !== undefined) this[DRAWING].update({ shadowColor });
  }

  get filter(): string {
    return this[DRAWING].state.filter.text;
  }

  set filter(value: unknown) {
    const drawing = this[DRAWING];
    const { viewport, faults } = this[REALM].environment;
    const text = String(value);
    const steps = parseFilter(text, lengthUnits(drawing.state.font.size, viewport), (css) => drawing.parseColor(css));
    if (steps === undefined) return;
    if (steps.some(({ kind }) => kind === 'url')) {
      faults.add(`A 2D canvas cannot apply the SVG filter in "${text.slice(0, 80)}". Use functions such as blur().`);
    }
    drawing.update({ filter: { text, steps } });
  }
}

/** An attribute that ignores a value for which `convert` gives nothing. */
function defineAttribute(name: string, convert: (value: unknown) => unknown): void {
  defineMembers<ContextMixin>(CanvasState.prototype, {
    get [name](): unknown {
      return this[DRAWING].state[name as keyof State];
    },
    set [name](value: unknown) {
      const converted = convert(value);
      if (converted !== undefined) this[DRAWING].update({ [name]: converted });
    },
  });
}

for (const [name, keywords] of Object.entries<readonly string[]>(KEYWORDS)) {
  // Chromium takes CSS's name for the default blend mode too.
  const alias = name === 'globalCompositeOperation' ? 'normal' : keywords[0];
  defineAttribute(name, (value) => (value === alias ? keywords[0] : keywords.find((word) => word === String(value))));
}
for (const [name, [, isValid]] of Object.entries(NUMBERS)) {
  defineAttribute(name, (value) => (areFinite(Number(value)) && isValid(Number(value)) ? Number(value) : undefined));
}
defineAttribute('lang', String);
