// Gives `ResizeObserver` and `IntersectionObserver` the sizes of our layout, and tells them when it has changed.
import type { ObserverHost, Observers } from '../../observers/host.ts';
import { installIntersectionObserver } from '../../observers/intersection.ts';
import { installResizeObserver } from '../../observers/resize.ts';
import type { Geometry } from './api/geometry.ts';
import { flatAncestry } from './cascade/flat-tree.ts';
import type { PageLayout } from './page-layout.ts';

function schedule({ realm, sheets }: PageLayout, observers: Observers): () => void {
  const { loop } = realm.environment;
  let isQueued = false;
  const check = (): void => {
    if (isQueued || !observers.isWatching) return;
    isQueued = true;
    realm.queueTask('a check of observed elements', () => {
      isQueued = false;
      if (observers.hasNews()) loop.requestFrame();
    });
  };
  sheets.changes.listen(check);
  loop.onFrame('observers', () => (observers.isWatching && !realm.isClosed ? observers.deliver() : undefined));
  return check;
}

function sizeOf(geometry: Geometry, element: Element, box: string): number[] {
  const [width = 0, height = 0] = geometry.measure(element, ([{ fragment, x, y }]) => {
    const { frame } = fragment;
    if (fragment.box.kind === 'inline') return [];
    if (box === 'border-box') return [fragment.width, fragment.height];
    const content = [fragment.width - frame.width, fragment.height - frame.height];
    if (box === 'content-box') return content;
    // Both edges go to the nearest pixel, so a size with a fraction depends on where the box is.
    const starts = [x + frame.inner.left, y + frame.inner.top];
    return content.map((size, at) =>
      Number.isInteger(size) ? size : Math.round(starts[at] + size) - Math.round(starts[at]),
    );
  });
  return [width, height];
}

export function installObservers(geometry: Geometry): void {
  const { realm } = geometry.layout;
  const host: ObserverHost = {
    realm,
    loop: realm.environment.loop,
    schedule: (observers) => schedule(geometry.layout, observers),
    ancestryOf: flatAncestry,
    sizeOf: (element, box) => sizeOf(geometry, element, box),
    paddingOf: (element) =>
      geometry.measure(
        element,
        ([
          {
            fragment: { frame },
          },
        ]) => [frame.padding.left, frame.padding.top],
      ),
    viewport: () => ({ x: 0, y: 0, ...geometry.viewport }),
    boundingRectOf: (element) => geometry.boundingRectOf(element),
    withClipsOf: (element, root, use) => geometry.measure(element, ([located]) => use(geometry.clipsOf(located, root))),
  };
  installResizeObserver(host);
  installIntersectionObserver(host);
}
