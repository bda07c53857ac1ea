// `ResizeObserver` and `IntersectionObserver` as in Node, measuring the browser's layout. The browser's own report only
// in its real frames.
import type { ObserverHost, Observers, Rect } from '../../../observers/host.ts';
import { installIntersectionObserver } from '../../../observers/intersection.ts';
import { installResizeObserver } from '../../../observers/resize.ts';
import type { ClockScope } from '../core/scope.ts';

/** Chromium lays out in these parts of a pixel. */
const UNITS = 64;

function ancestryOf(element: Element): Node[] {
  const nodes: Node[] = [];
  for (let node: Node | null = element; node !== null;) {
    nodes.push(node);
    node = (node as Element).assignedSlot ?? node.parentNode ?? (node as ShadowRoot).host ?? null;
  }
  return nodes;
}

const styleOf = (element: Element): CSSStyleDeclaration => element.ownerDocument.defaultView!.getComputedStyle(element);
const hasBox = (element: Element): boolean => element.getClientRects().length > 0;
const lengthOf = (style: CSSStyleDeclaration, name: string): number => parseFloat(style.getPropertyValue(name)) || 0;

/** Computed lengths are taken, since rectangles include transforms and `clientWidth` is rounded. */
function sizeOf(element: Element, box: string): number[] {
  if (!hasBox(element)) return [0, 0];
  if ((element as SVGElement).ownerSVGElement) {
    const { width, height } = (element as SVGGraphicsElement).getBBox();
    return [width, height];
  }
  const style = styleOf(element);
  const { offsetWidth, offsetHeight, clientWidth, clientHeight } = element as HTMLElement;
  const axes = [
    {
      length: 'width',
      sides: ['left', 'right'] as const,
      outside: offsetWidth - clientWidth,
      overflow: style.overflowY,
    },
    {
      length: 'height',
      sides: ['top', 'bottom'] as const,
      outside: offsetHeight - clientHeight,
      overflow: style.overflowX,
    },
  ];
  return axes.map(({ length, sides, outside, overflow }) => {
    if (style.getPropertyValue(length) === 'auto') return 0;
    const sum = (name: string): number =>
      sides.reduce((total, side) => total + lengthOf(style, name.replace('*', side)), 0);
    const border = sum('border-*-width');
    const hasBar = /auto|scroll/.test(overflow) && element !== element.ownerDocument.scrollingElement;
    const frame = sum('padding-*') + border + (hasBar ? Math.max(Math.round(outside - border), 0) : 0);
    const given = inLayoutUnits(lengthOf(style, length));
    const content = style.boxSizing === 'border-box' ? Math.max(given - frame, 0) : given;
    if (box !== 'device-pixel-content-box') return box === 'border-box' ? content + frame : content;
    const ratio = element.ownerDocument.defaultView!.devicePixelRatio;
    const start =
      element.getBoundingClientRect()[sides[0]] +
      lengthOf(style, `border-${sides[0]}-width`) +
      lengthOf(style, `padding-${sides[0]}`);
    return Math.round(ratio * (start + content)) - Math.round(ratio * start);
  });
}

/** A computed length has six digits. This gives back the rest, where it is a whole number of units. */
function inLayoutUnits(length: number): number {
  const exact = Math.round(length * UNITS) / UNITS;
  return Number(exact.toPrecision(6)) === length ? exact : length;
}

/** An ancestor clips only what it contains, and a positioned box escapes those below its containing block. */
function clipsOf(element: Element, root: Node | null): Rect[] {
  const { body, documentElement } = element.ownerDocument;
  const clips: Rect[] = [];
  let { position } = styleOf(element);
  for (const node of ancestryOf(element).slice(1)) {
    if (node === root || node === body || node === documentElement) break;
    if (node.nodeType !== node.ELEMENT_NODE) continue;
    const ancestor = node as Element;
    const style = styleOf(ancestor);
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (escapes && style.transform === 'none') continue;
    ({ position } = style);
    if (style.overflow === 'visible' || !hasBox(ancestor) || style.display === 'inline') continue;
    const { x, y } = ancestor.getBoundingClientRect();
    clips.push({
      x: x + ancestor.clientLeft,
      y: y + ancestor.clientTop,
      width: ancestor.clientWidth,
      height: ancestor.clientHeight,
    });
  }
  return clips;
}

export function installObservers(scope: ClockScope): void {
  const { global, loop } = scope;

  function schedule(observers: Observers): () => void {
    scope.check('moment', () => void (observers.isWatching && observers.hasNews() && loop.requestFrame()));
    loop.onFrame('observers', () => (observers.isWatching && !scope.isClosed ? observers.deliver() : undefined));
    // The check is made before time moves in any case.
    return () => undefined;
  }

  const host: ObserverHost = {
    realm: {
      global,
      builtIns: global,
      call: (run) => scope.call(run),
      queueTask: (label, run) => scope.queueTask(label, run),
      error: (name, message) =>
        name === 'TypeError' || name === 'RangeError'
          ? new global[name](message)
          : new global.DOMException(message, name),
      define: (values) => void Object.assign(global, values),
    },
    loop,
    schedule,
    ancestryOf,
    sizeOf,
    paddingOf: (element) =>
      hasBox(element) ? ['left', 'top'].map((side) => lengthOf(styleOf(element), `padding-${side}`)) : [0, 0],
    viewport: () => ({ x: 0, y: 0, width: global.innerWidth, height: global.innerHeight }),
    boundingRectOf: (element) => element.getBoundingClientRect(),
    withClipsOf: (element, root, use) => (hasBox(element) ? use(clipsOf(element, root)) : []),
  };
  installResizeObserver(host);
  installIntersectionObserver(host);
}
