// Shows one set of pictures: side by side, under a swipe, blinking, or as their amplified difference.
import { cellUnder, element, figure } from './dom.ts';
import { amplify, firstDifference, largestDifference, paint, type Pixels, type Point } from './pixels.ts';
import { zoom } from './zoom.ts';

const MODES = ['Side by side', 'Swipe', 'Blink', 'Difference'] as const;
const GAINS = [1, 2, 4, 8, 16, 32, 64, 128, 255];
const BLINK_MS = 500;
/** A smaller picture is enlarged by a whole factor, up to this many pixels of the screen. */
const ROOM = { beside: 384, alone: 640 };
const STEPS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowDown: { x: 0, y: -1 },
  ArrowUp: { x: 0, y: 1 },
};

export class Viewer {
  readonly #stage = element('div', { className: 'row stage' });
  readonly #zoom = element('div', { className: 'row zoom' });
  readonly #opaque = element('input', { type: 'checkbox', onchange: () => this.#show() });
  readonly #gain = element('select', { onchange: () => this.#show() });
  readonly #swipe = element('input', { type: 'range', ariaLabel: 'Swipe position', step: 'any', hidden: true });
  readonly #buttons = MODES.map((mode) => element('button', { onclick: () => this.#show(mode) }, mode));
  readonly #sides: Pixels[];
  readonly #givenDifference: Pixels | undefined;
  readonly #isPair: boolean;
  #differences: Pixels[] = [];
  #cursors: { cursor: HTMLElement; pixels: Pixels }[] = [];
  #mode: (typeof MODES)[number] = 'Side by side';
  #point: Point;
  #blinking: number | undefined;

  /** `sides` are the expected and the actual picture, or the one of them that there is. */
  constructor(root: Element, sides: Pixels[], difference?: Pixels, focus?: Point) {
    const [a, b] = sides;
    this.#sides = sides;
    this.#givenDifference = difference;
    this.#isPair = sides.length === 2 && a.width === b.width && a.height === b.height;
    const first = this.#isPair ? firstDifference(a, b) : undefined;
    this.#point = focus ?? first ?? { x: a.width >> 1, y: a.height >> 1 };
    const tools = element('div', { className: 'tools' });
    if (this.#isPair) {
      // The least gain at which the largest difference is at full strength.
      const largest = largestDifference(a, b);
      const gain = GAINS.find((candidate) => candidate * largest >= 255) ?? 1;
      this.#gain.append(...GAINS.map((value) => new Option(`×${value}`, String(value), false, value === gain)));
      tools.append(...this.#buttons, element('label', {}, 'Amplify', this.#gain));
    }
    tools.append(element('label', {}, this.#opaque, 'Ignore alpha'), this.#swipe);
    root.append(tools, this.#stage, this.#zoom);
    this.#show();
  }

  #show(mode = this.#mode): void {
    this.#mode = mode;
    clearInterval(this.#blinking);
    this.#buttons.forEach((button, index) => (button.ariaPressed = String(MODES[index] === mode)));
    this.#swipe.hidden = mode !== 'Swipe';
    const [a, b] = this.#sides;
    const given = this.#givenDifference === undefined ? [] : [this.#givenDifference];
    const isAmplified = this.#isPair && (mode === 'Difference' || given.length === 0);
    this.#differences = isAmplified ? [amplify(a, b, Number(this.#gain.value))] : given;
    this.#cursors = [];
    const still = (pixels: Pixels): HTMLElement =>
      figure(`${pixels.label}, ${pixels.width}x${pixels.height}`, this.#frame(pixels));
    const views = {
      'Side by side': () => [...this.#sides, ...this.#differences].map(still),
      Swipe: () => [this.#swipeView()],
      Blink: () => [this.#blinkView()],
      Difference: () => this.#differences.map(still),
    };
    this.#stage.replaceChildren(...views[mode]());
    this.#choose(this.#point);
  }

  /** The pictures on top of one another, with the chosen pixel marked. */
  #frame(...layers: Pixels[]): HTMLElement {
    const [pixels] = layers;
    const { width, height } = pixels;
    const room = this.#mode === 'Side by side' ? ROOM.beside : ROOM.alone;
    const canvases = layers.map((layer) => paint(layer, this.#opaque.checked));
    const scale = Math.max(1, Math.floor(room / Math.max(width, height)));
    for (const canvas of canvases) canvas.style.width = `${width * scale}px`;
    canvases[0].tabIndex = 0;
    const cursor = element('div', { className: 'cursor' });
    this.#cursors.push({ cursor, pixels });
    const frame = element('div', { className: 'frame' }, ...canvases, cursor);
    frame.style.width = 'fit-content';
    frame.onpointerdown = frame.onpointermove = (event) => {
      if (event.buttons === 1) this.#choose(cellUnder(event, width, height));
    };
    frame.onclick = () => canvases[0].focus({ preventScroll: true });
    frame.onkeydown = (event) => {
      const step = STEPS[event.key];
      if (step === undefined) return;
      event.preventDefault();
      this.#choose({ x: this.#point.x + step.x, y: this.#point.y + step.y });
    };
    return frame;
  }

  #swipeView(): HTMLElement {
    const [a, b] = this.#sides;
    const frame = this.#frame(a, b);
    const divider = frame.appendChild(element('div', { className: 'divider' }));
    const move = (): void => {
      divider.style.left = `${this.#swipe.value}%`;
      frame.querySelectorAll('canvas')[1].style.clipPath = `inset(0 0 0 ${this.#swipe.value}%)`;
    };
    this.#swipe.oninput = move;
    move();
    return figure(`${a.label} on the left, ${b.label} on the right`, frame);
  }

  #blinkView(): HTMLElement {
    const frame = this.#frame(...this.#sides);
    const top = frame.querySelectorAll('canvas')[1];
    const caption = new Text();
    const flip = (): void => {
      top.hidden = top.hidden === false;
      caption.data = this.#sides[top.hidden ? 0 : 1].label;
    };
    this.#blinking = window.setInterval(flip, BLINK_MS);
    flip();
    return figure(caption, frame);
  }

  #choose(wanted: Point): void {
    const within = (value: number, side: 'width' | 'height'): number =>
      Math.max(0, Math.min(value, Math.max(...this.#sides.map((pixels) => pixels[side])) - 1));
    const { x, y } = (this.#point = { x: within(wanted.x, 'width'), y: within(wanted.y, 'height') });
    for (const { cursor, pixels } of this.#cursors) {
      cursor.hidden = x >= pixels.width || y >= pixels.height;
      cursor.style.left = `${(100 * (x + 0.5)) / pixels.width}%`;
      cursor.style.top = `${100 - (100 * (y + 0.5)) / pixels.height}%`;
    }
    const choose = (point: Point): void => this.#choose(point);
    this.#zoom.replaceChildren(...zoom(this.#sides, this.#differences, this.#point, this.#opaque.checked, choose));
  }
}
