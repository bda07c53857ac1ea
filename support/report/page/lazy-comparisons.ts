// A page may hold thousands of pictures, so a viewer is open only while it is near the screen.
import { unpackSet } from './picture-set.ts';
import type { PackedSet } from './pixels.ts';
import { type View, Viewer } from './comparison.ts';

const opened = new Map<HTMLElement, Promise<Viewer>>();
const near = new Set<HTMLElement>();
const views = new Map<HTMLElement, View>();

async function open(root: HTMLElement): Promise<Viewer> {
  const set = await unpackSet(JSON.parse(root.dataset.pictures!) as PackedSet);
  const viewer = new Viewer(root, set, views.get(root));
  views.set(root, viewer.view);
  root.style.height = '';
  return viewer;
}

export function viewerIn(root: HTMLElement): Promise<Viewer> {
  if (!opened.has(root)) opened.set(root, open(root));
  return opened.get(root)!;
}

async function close(root: HTMLElement): Promise<void> {
  const viewer = await opened.get(root);
  if (viewer === undefined || near.has(root) || root.contains(document.activeElement)) return;
  opened.delete(root);
  viewer.close();
  // It keeps its height, so that the page does not jump.
  if (root.offsetHeight > 0) root.style.height = `${root.offsetHeight}px`;
  root.replaceChildren();
}

export function watchViewers(roots: HTMLElement[]): void {
  const observer = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) {
        const root = target as HTMLElement;
        if (isIntersecting) near.add(root);
        else near.delete(root);
        void (isIntersecting ? viewerIn(root) : close(root));
      }
    },
    { rootMargin: '1000px' },
  );
  for (const root of roots) observer.observe(root);
}
