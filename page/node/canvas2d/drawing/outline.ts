// A path, as lines and curves. It is plain numbers, and becomes an object of Skia's only while it is drawn.
import type { Path } from 'canvaskit-wasm';
import { type Affine, apply, IDENTITY, invert, lengthOf, multiply, rotation } from '../../geometry/affine.ts';
import { sinCos } from '../../geometry/angles.ts';
import { type Own, skia, withOwned } from '../../skia/load.ts';

/** Each verb is followed by its points, and a conic by its weight too. The numbers are Skia's. */
export type Commands = readonly number[];
const [MOVE, LINE, QUADRATIC, CONIC, CUBIC, CLOSE] = [0, 1, 2, 3, 4, 5];
const POINT_COUNTS = [1, 1, 2, 2, 3, 0];

export type Point = readonly [x: number, y: number];

const QUARTER_TURN = Math.PI / 2;
/** Chromium takes angles in single precision, so that sums such as `start + 2 * Math.PI` still make a whole turn. */
const SINGLE_TURN = Math.fround(2 * Math.PI);
const NEARLY_ZERO = 1 / 4096;

export class Outline {
  readonly commands: number[] = [];
  /** Applied to each point as it is added. */
  transform = IDENTITY;
  /** Both are transformed, and undefined while there is no subpath. */
  #start: Point | undefined;
  #last: Point | undefined;
  #isClosed = false;

  moveTo(x: number, y: number): void {
    this.#start = this.#last = apply(this.transform, x, y);
    this.#isClosed = false;
    this.commands.push(MOVE, ...this.#last);
  }

  lineTo(x: number, y: number): void {
    this.#add(LINE, [x, y]);
  }

  quadraticCurveTo(...points: number[]): void {
    this.#add(QUADRATIC, points);
  }

  bezierCurveTo(...points: number[]): void {
    this.#add(CUBIC, points);
  }

  closePath(): void {
    if (this.#last === undefined || this.#isClosed) return;
    this.commands.push(CLOSE);
    this.#last = this.#start;
    this.#isClosed = true;
  }

  rect(x: number, y: number, width: number, height: number): void {
    this.moveTo(x, y);
    if (width === 0 && height === 0) return;
    this.lineTo(x + width, y);
    this.lineTo(x + width, y + height);
    this.lineTo(x, y + height);
    this.closePath();
  }

  /** `radii` start at the corner (x, y), and go on along the width. */
  roundRect(x: number, y: number, width: number, height: number, radii: Point[]): void {
    if (width === 0 || height === 0) return this.rect(x, y, width, height);
    const [first, second, third, fourth] = radii;
    const widest = Math.max(first[0] + second[0], third[0] + fourth[0]);
    const tallest = Math.max(first[1] + fourth[1], second[1] + third[1]);
    const scale = Math.min(1, Math.abs(width) / widest, Math.abs(height) / tallest);
    const [dx, dy] = [scale * Math.sign(width), scale * Math.sign(height)];
    const [right, bottom] = [x + width, y + height];
    const corner = ([radiusX, radiusY]: Point, from: Point, cornerX: number, cornerY: number, to: Point): void => {
      if (radiusX === 0 || radiusY === 0) return this.lineTo(cornerX, cornerY);
      this.#joinTo(...from);
      this.#conicTo([cornerX, cornerY, ...to], Math.SQRT1_2);
    };
    this.moveTo(x + first[0] * dx, y);
    corner(second, [right - second[0] * dx, y], right, y, [right, y + second[1] * dy]);
    corner(third, [right, bottom - third[1] * dy], right, bottom, [right - third[0] * dx, bottom]);
    corner(fourth, [x + fourth[0] * dx, bottom], x, bottom, [x, bottom - fourth[1] * dy]);
    corner(first, [x, y + first[1] * dy], x, y, [x + first[0] * dx, y]);
    this.closePath();
    this.moveTo(x, y);
  }

  arcTo(x1: number, y1: number, x2: number, y2: number, radius: number): void {
    if (this.#last === undefined) return this.moveTo(x1, y1);
    const [x0, y0] = apply(invert(this.transform), ...this.#last);
    const [before, after] = [lengthOf(x1 - x0, y1 - y0), lengthOf(x2 - x1, y2 - y1)];
    const [inX, inY, outX, outY] = [(x1 - x0) / before, (y1 - y0) / before, (x2 - x1) / after, (y2 - y1) / after];
    const [sin, cos] = [inX * outY - inY * outX, inX * outX + inY * outY];
    if (radius === 0 || before < 1e-9 || !(Math.abs(sin) > NEARLY_ZERO)) return this.lineTo(x1, y1);
    const toTangent = Math.abs((radius * (1 - cos)) / sin);
    this.lineTo(x1 - toTangent * inX, y1 - toTangent * inY);
    this.#conicTo([x1, y1, x1 + toTangent * outX, y1 + toTangent * outY], Math.sqrt((1 + cos) / 2));
  }

  /** It is a circle's arc, in conics of at most a quarter turn, which `place` takes to the ellipse. */
  ellipse([x, y]: Point, [radiusX, radiusY]: Point, tilt: number, start: number, sweep: number): void {
    const place = multiply(multiply([1, 0, 0, 1, x, y], rotation(tilt)), [radiusX, 0, 0, radiusY, 0, 0]);
    const pointAt = (angle: number, distance = 1): Point => {
      const [sin, cos] = sinCos(angle);
      return apply(place, cos * distance, sin * distance);
    };
    if (sweep === 0 || (radiusX === 0 && radiusY === 0)) return this.lineTo(...pointAt(start));
    this.#joinTo(...pointAt(start));
    for (let done = 0; Math.abs(sweep - done) > 1e-6;) {
      const step = Math.sign(sweep) * Math.min(Math.abs(sweep - done), QUARTER_TURN);
      const [, weight] = sinCos(step / 2);
      this.#conicTo([...pointAt(start + done + step / 2, 1 / weight), ...pointAt(start + done + step)], weight);
      done += step;
    }
  }

  append(commands: Commands): void {
    forEachCommand(commands, (verb, points, weight) => {
      if (verb === MOVE) this.moveTo(points[0], points[1]);
      else if (verb === CLOSE) this.closePath();
      else if (verb === CONIC) this.#conicTo(points, weight);
      else this.#add(verb, points);
    });
  }

  #joinTo(x: number, y: number): void {
    if (this.#last === undefined) return this.moveTo(x, y);
    const [toX, toY] = apply(this.transform, x, y);
    if (lengthOf(toX - this.#last[0], toY - this.#last[1]) > NEARLY_ZERO) this.lineTo(x, y);
  }

  #conicTo(points: number[], weight: number): void {
    this.#add(CONIC, points);
    this.commands.push(weight);
  }

  #add(verb: number, points: number[]): void {
    if (this.#last === undefined) this.moveTo(points[0], points[1]);
    else if (this.#isClosed) this.commands.push(MOVE, ...this.#last);
    this.#isClosed = false;
    this.commands.push(verb);
    for (let index = 0; index < points.length; index += 2) {
      this.#last = apply(this.transform, points[index], points[index + 1]);
      this.commands.push(this.#last[0], this.#last[1]);
    }
  }
}

/** How far an arc turns. It is negative if it goes counterclockwise, and at most one turn. */
export function sweepOf(startAngle: number, endAngle: number, isCounterclockwise: boolean): number {
  const sign = isCounterclockwise ? -1 : 1;
  const ahead = sign * Math.fround(Math.fround(endAngle) - Math.fround(startAngle));
  const sweep = ahead >= 0 ? ahead : SINGLE_TURN - (-ahead % SINGLE_TURN);
  return sign * Math.min(sweep, 2 * Math.PI);
}

function forEachCommand(commands: Commands, visit: (verb: number, points: number[], weight: number) => void): void {
  for (let index = 0; index < commands.length;) {
    const verb = commands[index++];
    const points = commands.slice(index, (index += 2 * POINT_COUNTS[verb]));
    visit(verb, points, verb === CONIC ? commands[index++] : 1);
  }
}

/** Chromium draws nothing for such a path, not even a round cap. An empty one counts too. */
export function isOnePoint(commands: Commands): boolean {
  for (let index = 0; index < commands.length;) {
    const verb = commands[index++];
    for (let count = POINT_COUNTS[verb]; count > 0; count--, index += 2) {
      if (commands[index] !== commands[1] || commands[index + 1] !== commands[2]) return false;
    }
    if (verb === CONIC) index++;
  }
  return true;
}

export function transformed(commands: Commands, transform: Affine): Commands {
  const result = [...commands];
  for (let index = 0; index < commands.length;) {
    const verb = commands[index++];
    for (let count = POINT_COUNTS[verb]; count > 0; count--, index += 2) {
      [result[index], result[index + 1]] = apply(transform, commands[index], commands[index + 1]);
    }
    if (verb === CONIC) index++;
  }
  return result;
}

export function skiaPathOf(commands: Commands, rule: CanvasFillRule, own: Own): Path {
  const { Path, FillType } = skia();
  const path = own(Path.MakeFromCmds(commands as number[]) ?? new Path());
  if (rule === 'evenodd') path.setFillType(FillType.EvenOdd);
  return path;
}

/** SVG's path data. What comes before a mistake counts, so this looks for the most commands that Skia accepts. */
export function parsePathData(data: string): Commands {
  const parse = (text: string): Commands | undefined =>
    withOwned((own) => {
      const commands = own(skia().Path.MakeFromSVGString(text))?.toCmds();
      return commands === undefined ? undefined : [...commands];
    });
  if (!/^\s*m/i.test(data)) return [];
  const whole = parse(data);
  if (whole !== undefined) return whole;
  const parts = data.split(/(?=[^\d\s,.+eE-])/);
  let [good, bad] = [0, parts.length];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (parse(parts.slice(0, middle).join('')) === undefined) bad = middle;
    else good = middle;
  }
  return parse(parts.slice(0, good).join('')) ?? [];
}
