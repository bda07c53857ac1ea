// The review page's script, which runs in the browser.
import { type PackedSet, unpack } from './pixels.ts';
import { Viewer } from './viewer.ts';

const all = (selector: string): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(selector)];

async function openViewer(root: HTMLElement): Promise<void> {
  const set = JSON.parse(root.dataset.pictures!) as PackedSet;
  const [expected, actual, difference] = await Promise.all([set.expected, set.actual, set.difference].map(unpack));
  const sides = [expected, actual].filter((pixels) => pixels !== undefined);
  if (sides.length > 0) new Viewer(root, sides, difference, set.focus);
}

// A page may hold thousands of pictures, so each is unpacked when it comes near the screen.
const observer = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter(({ isIntersecting }) => isIntersecting)) {
      observer.unobserve(target);
      void openViewer(target as HTMLElement);
    }
  },
  { rootMargin: '1000px' },
);
for (const root of all('.viewer')) observer.observe(root);

const search = document.querySelector<HTMLInputElement>('nav input')!;
const chosen: { status?: string; group?: string } = {};

function filterEntries(): void {
  for (const entry of all('.entry')) {
    const { name, status, group } = entry.dataset;
    const isChosen = (chosen.status ?? status) === status && (chosen.group ?? group) === group;
    entry.hidden = !isChosen || !name!.toLowerCase().includes(search.value.toLowerCase());
  }
}

search.oninput = filterEntries;
for (const field of ['status', 'group'] as const) {
  const buttons = all(`button[data-${field}]`);
  for (const button of buttons) {
    button.onclick = () => {
      chosen[field] = chosen[field] === button.dataset[field] ? undefined : button.dataset[field];
      for (const other of buttons) other.ariaPressed = String(other.dataset[field] === chosen[field]);
      filterEntries();
    };
  }
}

for (const button of all('.command button')) {
  const code = button.previousElementSibling!;
  button.onclick = async () => {
    // Where the browser withholds the clipboard, the command is at least selected.
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  };
}
