// A page may hold thousands of pictures, so a comparison is open only while it is near the screen.
import { type View, Comparison } from './comparison.ts';
import { unpackSet } from './picture-set.ts';
import type { PackedSet } from './pixels.ts';

const opened = new Map<HTMLElement, Promise<Comparison>>();
const near = new Set<HTMLElement>();
const views = new Map<HTMLElement, View>();

async function open(root: HTMLElement): Promise<Comparison> {
  const set = await unpackSet(JSON.parse(root.dataset.pictures!) as PackedSet);
  const comparison = new Comparison(root, set, views.get(root));
  views.set(root, comparison.view);
  root.style.height = '';
  return comparison;
}

export function comparisonIn(root: HTMLElement): Promise<Comparison> {
  if (!opened.has(root)) opened.set(root, open(root));
  return opened.get(root)!;
}

async function close(root: HTMLElement): Promise<void> {
  const comparison = await opened.get(root);
  if (comparison === undefined || near.has(root) || root.contains(document.activeElement)) return;
  opened.delete(root);
  comparison.close();
  // It keeps its height, so that the page does not jump.
  if (root.offsetHeight > 0) root.style.height = `${root.offsetHeight}px`;
  root.replaceChildren();
}

export function openWhenNear(roots: HTMLElement[]): void {
  const observer = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) {
        const root = target as HTMLElement;
        if (isIntersecting) near.add(root);
        else near.delete(root);
        void (isIntersecting ? comparisonIn(root) : close(root));
      }
    },
    { rootMargin: '1000px' },
  );
  for (const root of roots) observer.observe(root);
}
