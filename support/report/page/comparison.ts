// Shows one set of pictures: side by side, under a swipe, blinking, or as their amplified difference.
import { clampTo, type Point, type Size } from '../../html/bitmap.ts';
import { box, element, figure, span } from '../../html/dom.ts';
import { type Background, BACKGROUNDS } from '../../html/scaling.ts';
import { CHANNELS, colorsOf, greysOf, isColor } from './channels.ts';
import { LayerStack } from './layer-stack.ts';
import { legend } from './legend.ts';
import type { UnpackedSet } from './picture-set.ts';
import type { LabelledLayer } from './pixels.ts';
import { loupe, valueTable } from './zoom.ts';

export const MODES = ['Side by side', 'Swipe', 'Blink', 'Difference'] as const;
type Mode = (typeof MODES)[number];

const BLINK_MS = 500;
/** In pixels of the screen. `gap` is that of `.row` in the style sheet. */
const ROOM = { gap: 12, narrowest: 150, heightBeside: 384, heightAlone: 640 };

/** Behind the ignored pixels of a difference. */
const STRIPES: Background = (x, y) => ((x + y) & 4 ? 40 : 88);

/** What the reader has chosen. It outlives the comparison, which is closed when it is far from the screen. */
export interface View {
  mode: Mode;
  point: Point;
  /** The area that the zoom was last taken to. */
  area: number;
  gain: number;
  background: string;
  isOpaque: boolean;
  hasOutlines: boolean;
}

/** The scale at which a picture fills the room: a whole factor, unless it has to be reduced. */
function scaleToFit(size: Size, roomWidth: number, roomHeight: number): number {
  const scale = Math.min(roomWidth / size.width, roomHeight / size.height);
  return scale < 1 ? scale : Math.floor(scale);
}

/** Powers of two, and then the gain at which one step is at full strength. */
function gainsOf({ kind }: UnpackedSet): number[] {
  const { most } = CHANNELS[kind];
  return Array.from({ length: Math.round(Math.log2(most)) + 1 }, (_, power) => Math.min(2 ** power, most));
}

function firstView(set: UnpackedSet): View {
  const { kind, differences, width, height } = set;
  const first = differences?.areas.at(0)?.first;
  return {
    mode: 'Side by side',
    point: first === undefined ? { x: width >> 1, y: height >> 1 } : differences!.pointOf(first),
    area: 0,
    // The least gain at which the largest difference is at full strength.
    gain: gainsOf(set).find((gain) => gain * (differences?.largest ?? 0) >= CHANNELS[kind].most) ?? 1,
    background: 'checks',
    isOpaque: false,
    hasOutlines: true,
  };
}

export class Comparison {
  readonly view: View;
  readonly #set: UnpackedSet;
  readonly #stage = box('row stage');
  readonly #loupes = box('row loupes');
  readonly #values = element('div', { ariaLive: 'polite' });
  readonly #position = span('remark');
  readonly #swipe = element('input', { type: 'range', ariaLabel: 'Swipe position', step: 'any', hidden: true });
  readonly #buttons = MODES.map((mode) => element('button', { onclick: () => this.show(mode) }, mode));
  readonly #resizing = new ResizeObserver(() => this.#fit());
  /** The sides, and then their difference if they have one. */
  #layers: LabelledLayer[] = [];
  #stacks: LayerStack[] = [];
  #room = 0;
  #blinking: number | undefined;

  constructor(root: Element, set: UnpackedSet, view = firstView(set)) {
    this.view = view;
    this.#set = set;
    const zoom = box('row zoom', this.#loupes, this.#values);
    root.replaceChildren(this.#tools(), this.#stage, legend(set), ...this.#steps(), zoom);
    this.#room = this.#stage.clientWidth;
    this.#change({});
    this.#resizing.observe(this.#stage);
  }

  close(): void {
    clearInterval(this.#blinking);
    this.#resizing.disconnect();
  }

  focus(): void {
    this.#stacks.at(-1)?.frame.focus({ preventScroll: true });
  }

  /** Takes the zoom to an area of differences, if there is one of that number. */
  visitArea(index: number): boolean {
    const { differences } = this.#set;
    if (differences?.areas[index] === undefined) return false;
    this.view.area = index;
    this.#choose(differences.pointOf(differences.areas[index].first));
    return true;
  }

  get isEqual(): boolean {
    return this.#set.differences?.largest === 0;
  }

  get areaCount(): number {
    return this.#set.differences?.areas.length ?? 0;
  }

  stepPixel(step: 1 | -1): void {
    this.#choose(this.#set.differences?.pixelAfter(this.view.point, step) ?? this.view.point);
  }

  show(mode: Mode = this.view.mode): void {
    if (this.#set.differences !== undefined) this.view.mode = mode;
    clearInterval(this.#blinking);
    this.#buttons.forEach((button, index) => (button.ariaPressed = String(MODES[index] === this.view.mode)));
    this.#swipe.hidden = this.view.mode !== 'Swipe';
    const hadFocus = this.#stage.contains(document.activeElement);
    this.#stacks = [];
    const views = {
      'Side by side': () => this.#layers.map((layer) => this.#stillView(layer)),
      Swipe: () => [this.#swipeView()],
      Blink: () => [this.#blinkView()],
      Difference: () => [this.#stillView(this.#layers[2])],
    };
    this.#stage.replaceChildren(...views[this.view.mode]());
    this.#choose(this.view.point);
    if (hadFocus) this.focus();
  }

  #tools(): HTMLElement {
    const { kind, differences } = this.#set;
    const checkbox = (label: string, field: 'isOpaque' | 'hasOutlines'): HTMLElement => {
      const input = element('input', { type: 'checkbox', checked: this.view[field] });
      input.onchange = () => this.#change({ [field]: input.checked });
      return element('label', {}, input, label);
    };
    const menu = (label: string, field: 'gain' | 'background', values: (string | number)[], sign = ''): HTMLElement => {
      const options = values.map(
        (value) => new Option(`${sign}${value}`, `${value}`, false, value === this.view[field]),
      );
      const select = element('select', {}, ...options);
      select.onchange = () => this.#change({ [field]: values[select.selectedIndex] });
      return element('label', {}, label, select);
    };
    const tools = box('tools');
    if (differences !== undefined) {
      tools.append(
        ...this.#buttons,
        menu('Amplify', 'gain', gainsOf(this.#set), '×'),
        checkbox('Outlines', 'hasOutlines'),
      );
    }
    if (isColor(kind)) {
      tools.append(menu('Background', 'background', Object.keys(BACKGROUNDS)), checkbox('Ignore alpha', 'isOpaque'));
    }
    tools.append(this.#swipe);
    return tools;
  }

  /** The buttons that go round the differences of this set. */
  #steps(): HTMLElement[] {
    const count = this.areaCount;
    if (count === 0) return [];
    const button = (text: string, onclick: () => void): HTMLElement => element('button', { onclick }, text);
    const areaButton = (text: string, step: number): HTMLElement =>
      button(text, () => this.visitArea((this.view.area + step + count) % count));
    const areas = count > 1 ? [areaButton('Previous area', -1), areaButton('Next area', 1)] : [];
    const pixels = [button('Previous pixel', () => this.stepPixel(-1)), button('Next pixel', () => this.stepPixel(1))];
    return [box('tools', ...areas, ...pixels, this.#position)];
  }

  #change(choices: Partial<View>): void {
    const { kind, sides, range, differences } = this.#set;
    const { isOpaque, background, gain } = Object.assign(this.view, choices);
    this.#layers = sides.map((side) => ({
      ...(range === undefined ? colorsOf(kind, side, isOpaque) : greysOf(kind, side, range)),
      background: BACKGROUNDS[background],
    }));
    if (differences !== undefined) {
      this.#layers.push({ ...differences.picture(gain), background: STRIPES, isDifference: true });
    }
    this.show();
  }

  #fit(): void {
    const room = this.#stage.clientWidth;
    if (room === 0 || room === this.#room) return;
    this.#room = room;
    // Drawing changes the height, which an observer of sizes must not do itself.
    requestAnimationFrame(() => this.show());
  }

  /** One for all pictures of the set, so that a change of size is seen as one. */
  get #scale(): number {
    const { gap, narrowest, heightBeside, heightAlone } = ROOM;
    const room = Math.max(this.#room, narrowest);
    if (this.view.mode !== 'Side by side') return scaleToFit(this.#set, room, heightAlone);
    const columns = Math.min(this.#layers.length, Math.floor((room + gap) / (narrowest + gap)));
    return scaleToFit(this.#set, Math.floor((room + gap) / columns - gap), heightBeside);
  }

  #stack(layers: LabelledLayer[]): LayerStack {
    const stack = new LayerStack(layers, this.#scale, (point) => this.#choose(point));
    if (this.view.hasOutlines) stack.outline(this.#set.differences?.areas ?? []);
    this.#stacks.push(stack);
    return stack;
  }

  #stillView(layer: LabelledLayer): HTMLElement {
    const { frame } = this.#stack([layer]);
    // Pixels count from the bottom left, so pictures of two sizes stand on one line.
    frame.style.marginTop = `${Math.round((this.#set.height - layer.height) * this.#scale)}px`;
    return figure(layer.isDifference ? layer.label : `${layer.label}, ${layer.width}x${layer.height}`, frame);
  }

  #swipeView(): HTMLElement {
    const [a, b] = this.#layers;
    const { frame, canvases } = this.#stack([a, b]);
    const divider = frame.appendChild(box('divider'));
    const move = (): void => {
      divider.style.left = `${this.#swipe.value}%`;
      canvases[1].style.clipPath = `inset(0 0 0 ${this.#swipe.value}%)`;
    };
    this.#swipe.oninput = move;
    move();
    return figure(`${a.label} on the left, ${b.label} on the right`, frame);
  }

  #blinkView(): HTMLElement {
    const { frame, canvases } = this.#stack(this.#layers.slice(0, 2));
    const [top, caption] = [canvases[1], new Text()];
    const flip = (): void => {
      top.hidden = top.hidden === false;
      caption.data = this.#layers[top.hidden ? 0 : 1].label;
    };
    this.#blinking = window.setInterval(flip, BLINK_MS);
    flip();
    return figure(caption, frame);
  }

  #choose(wanted: Point): void {
    const point = clampTo(this.#set, wanted);
    this.view.point = point;
    for (const stack of this.#stacks) stack.mark(point);
    this.#position.textContent = this.areaCount > 1 ? `Area ${this.view.area + 1} of ${this.areaCount}` : '';
    this.#loupes.replaceChildren(...this.#layers.map((layer) => loupe(layer, point, (next) => this.#choose(next))));
    this.#values.replaceChildren(valueTable(this.#set, point));
  }
}
