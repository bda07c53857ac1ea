// What a window says of its size and its screen, with `matchMedia` and `CSS`. None of it ever changes.
import { ident } from 'css-tree/utils';
import type { Realm } from '../../realm/realm.ts';
import { defineEventHandlers } from '../../realm/expose.ts';
import { matchesMedia, supports } from '../css/conditions.ts';
import { isValid } from '../css/shorthands.ts';
import { defineGetters } from './element-sizes.ts';

function constants(target: object, values: Record<string, unknown>): void {
  defineGetters(target, Object.fromEntries(Object.entries(values).map(([name, value]) => [name, () => value])));
}

export function installWindowSizes(realm: Realm): void {
  const { viewport } = realm.environment;
  const { width, height } = viewport;

  class MediaQueryList extends realm.EventTarget {
    readonly #media: string;

    constructor(media: string) {
      super();
      this.#media = media;
    }

    get media(): string {
      return this.#media;
    }

    get matches(): boolean {
      return matchesMedia(this.#media, viewport);
    }

    addListener(listener: EventListener): void {
      this.addEventListener('change', listener);
    }

    removeListener(listener: EventListener): void {
      this.removeEventListener('change', listener);
    }
  }
  class VisualViewport extends realm.EventTarget {}
  class ScreenOrientation extends realm.EventTarget {}

  defineEventHandlers(MediaQueryList.prototype, 'change');
  defineEventHandlers(ScreenOrientation.prototype, 'change');
  defineEventHandlers(VisualViewport.prototype, 'resize', 'scroll');
  constants(VisualViewport.prototype, { width, height, scale: 1, offsetLeft: 0, offsetTop: 0 });
  defineGetters(VisualViewport.prototype, {
    pageLeft: () => realm.global.scrollX,
    pageTop: () => realm.global.scrollY,
  });
  constants(ScreenOrientation.prototype, { type: 'landscape-primary', angle: 0 });
  constants(realm.global.screen, {
    ...{ width, height, availWidth: width, availHeight: height, availLeft: 0, availTop: 0 },
    ...{ colorDepth: 24, pixelDepth: 24, orientation: new ScreenOrientation() },
  });
  realm.define({
    ...{ innerWidth: width, innerHeight: height, outerWidth: width, outerHeight: height, devicePixelRatio: 1 },
    ...{ MediaQueryList, VisualViewport, ScreenOrientation, visualViewport: new VisualViewport() },
    matchMedia: (media: unknown) => new MediaQueryList(String(media).trim()),
    CSS: Object.assign(new realm.builtIns.Object(), {
      escape: (text: unknown) => ident.encode(String(text)),
      supports: (condition: unknown, value?: unknown) =>
        value === undefined
          ? supports(String(condition)) || supports(`(${String(condition)})`)
          : isValid(String(condition), String(value)),
    }),
  });
}
