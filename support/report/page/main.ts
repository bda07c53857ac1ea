// The review page's script, which runs in the browser.
import { all } from '../../html/dom.ts';
import { openWhenNear } from './lazy-comparisons.ts';
import { startNavigation, updateList } from './navigation.ts';

openWhenNear(all('.viewer'));
startNavigation();

const search = document.querySelector<HTMLInputElement>('nav input')!;
const chosen: { status?: string; group?: string } = {};

function filterEntries(): void {
  for (const entry of all('.entry')) {
    const { name, status, group } = entry.dataset;
    const isChosen = (chosen.status ?? status) === status && (chosen.group ?? group) === group;
    entry.hidden = !isChosen || !name!.toLowerCase().includes(search.value.toLowerCase());
  }
  updateList();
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
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = 'Copied';
    } catch {
      button.textContent = 'Selected';
    }
  };
}
