// Keeps the view state in the page's address, so that a link, a reload and the Back button all find it again.
import { formatViewState, parseViewState, type ViewState } from './view-state.ts';

/** Browsers refuse to change the address many times a second, as dragging or a held key would ask. */
const MINOR_DELAY_MS = 150;

export class Address {
  state = parseViewState(location.hash);
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isKeyHeld = false;

  constructor(onChange: () => void) {
    addEventListener('keydown', ({ repeat }) => (this.isKeyHeld = repeat), true);
    for (const type of ['keyup', 'pointerdown']) addEventListener(type, () => (this.isKeyHeld = false), true);
    addEventListener('hashchange', () => {
      clearTimeout(this.timer);
      this.state = parseViewState(location.hash);
      onChange();
    });
  }

  /** A minor change replaces the present entry of the browser's history, and any other adds one. */
  go(state: ViewState, isMinor: boolean): void {
    const [before, after] = [this.state, state].map(formatViewState);
    this.state = state;
    clearTimeout(this.timer);
    if (isMinor || this.isKeyHeld || before === after) {
      this.timer = setTimeout(() => history.replaceState(null, '', after), MINOR_DELAY_MS);
      return;
    }
    if ((location.hash || '#') !== before) history.replaceState(null, '', before);
    history.pushState(null, '', after);
  }
}
