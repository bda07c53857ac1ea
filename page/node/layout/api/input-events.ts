// What the events that a test dispatches need from layout, and the parts of pointer and touch input that DOMs lack.
import { defineMembers } from '../../realm/expose.ts';
import type { Realm } from '../../realm/realm.ts';
import { isElement } from '../cascade/flat-tree.ts';
import { defineGetters } from './element-sizes.ts';
import { type Geometry, paddingBoxOf } from './geometry.ts';
import { apply, inverse } from './transforms.ts';

const TOUCH_DEFAULTS = {
  clientX: 0,
  clientY: 0,
  pageX: 0,
  pageY: 0,
  screenX: 0,
  screenY: 0,
  radiusX: 0,
  radiusY: 0,
  rotationAngle: 0,
  force: 0,
};
const TOUCH_LISTS = ['touches', 'targetTouches', 'changedTouches'] as const;

export function installInputEvents(geometry: Geometry): void {
  const { realm } = geometry.layout;
  const { global, document } = realm;

  /** From the padding edge of the target, before its transforms. Only pointer events keep fractions. */
  function offsetOf(event: MouseEvent, axis: 0 | 1): number {
    const target = event.target as Node | null;
    const [offset = axis === 0 ? event.pageX : event.pageY] =
      target === null || !isElement(target)
        ? []
        : geometry.measure(target, ([located]) => {
            const { x, y } = paddingBoxOf(located.fragment);
            return [apply(inverse(geometry.matrixOf(located)), event.clientX, event.clientY)[axis] - [x, y][axis]];
          });
    return event.type.startsWith('pointer') ? offset : Math.round(offset) + 0;
  }

  defineGetters(global.MouseEvent.prototype, {
    pageX: ({ clientX }) => clientX + geometry.scrollOf(document).left,
    pageY: ({ clientY }) => clientY + geometry.scrollOf(document).top,
    offsetX: (event) => offsetOf(event, 0),
    offsetY: (event) => offsetOf(event, 1),
    layerX: (event) => Math.floor(offsetOf(event, 0)),
    layerY: (event) => Math.floor(offsetOf(event, 1)),
    which: ({ button }) => button + 1,
  });
  if (Object.hasOwn(new global.MouseEvent('click'), 'offsetX')) uncoverPositions(realm);
  installPointerCapture(realm);
  installTouches(realm);
}

/** happy-dom gives each event positions of its own, which hide those above, and its wheel events have none. */
function uncoverPositions(realm: Realm): void {
  const construct = (Class: typeof globalThis.MouseEvent, args: unknown[], newTarget: object): MouseEvent => {
    const event: MouseEvent = Reflect.construct(Class, args, newTarget as typeof Class);
    for (const name of ['pageX', 'pageY', 'offsetX', 'offsetY', 'layerX', 'layerY'])
      Reflect.deleteProperty(event, name);
    return event;
  };
  const [MouseEvent, PointerEvent] = [realm.global.MouseEvent, realm.global.PointerEvent].map(
    (Class) => new Proxy(Class, { construct }),
  );

  class WheelEvent extends MouseEvent {
    static readonly DOM_DELTA_PIXEL = 0;
    static readonly DOM_DELTA_LINE = 1;
    static readonly DOM_DELTA_PAGE = 2;

    constructor(type: string, init: WheelEventInit = {}) {
      super(type, init);
      const { deltaX = 0, deltaY = 0, deltaZ = 0, deltaMode = 0 } = init;
      Object.assign(this, { deltaX, deltaY, deltaZ, deltaMode });
    }
  }

  realm.define({ MouseEvent, PointerEvent, WheelEvent });
}

/** A browser refuses to capture a pointer that a script has made up. Here those are the only ones. */
function installPointerCapture({ global }: Realm): void {
  const captures = new Map<number, Element>();
  const release = (pointerId: number): void => {
    const element = captures.get(pointerId);
    captures.delete(pointerId);
    element?.dispatchEvent(new global.PointerEvent('lostpointercapture', { pointerId, bubbles: true }));
  };
  for (const type of ['pointerup', 'pointercancel'] as const)
    global.addEventListener(type, ({ pointerId }) => release(pointerId));
  defineMembers(global.Element.prototype, {
    setPointerCapture(pointerId: number): void {
      captures.set(pointerId, this);
    },
    releasePointerCapture(pointerId: number): void {
      if (captures.get(pointerId) === this) captures.delete(pointerId);
    },
    hasPointerCapture(pointerId: number): boolean {
      return captures.get(pointerId) === this;
    },
  });
}

function installTouches(realm: Realm): void {
  const { global } = realm;

  class Touch {
    constructor(init: TouchInit) {
      if (init?.identifier === undefined || init.target === undefined)
        throw realm.error('TypeError', 'A Touch needs an identifier and a target.');
      Object.assign(this, TOUCH_DEFAULTS, init);
    }
  }

  class TouchEvent extends global.TouchEvent {
    constructor(type: string, init?: TouchEventInit) {
      super(type, init);
      for (const name of TOUCH_LISTS) {
        const list = realm.builtIns.Array.from(init?.[name] ?? []);
        Object.defineProperty(list, 'item', { value: (index: number) => list[index] ?? null });
        Object.defineProperty(this, name, { value: list, enumerable: true, configurable: true });
      }
    }
  }

  realm.define({ Touch, TouchEvent });
  // Libraries tell a touch screen by these, and then listen for other events.
  for (const target of [global, global.Document.prototype, global.HTMLElement.prototype, global.SVGElement.prototype]) {
    for (const phase of ['start', 'move', 'end', 'cancel']) Reflect.deleteProperty(target, `ontouch${phase}`);
  }
}
