// What needs a person in front of the screen. Nobody is there, so each answers as a browser does without a gesture.
import { defineMembers } from '../realm/expose.ts';
import type { WindowRealm } from './window-realm.ts';

function installDialogElement(realm: WindowRealm): void {
  function show(this: HTMLDialogElement): void {
    this.open = true;
  }
  defineMembers(realm.global.HTMLDialogElement.prototype, {
    show,
    showModal: show,
    close(returnValue?: string): void {
      if (!this.open) return;
      this.open = false;
      if (returnValue !== undefined) this.returnValue = returnValue;
      realm.queueTask('a dialog that closes', () => realm.fire(this, 'close'));
    },
  });
}

export function installInteraction(realm: WindowRealm): void {
  const { global: window } = realm;
  /** A browser only logs such a refusal if the page does not wait for it. */
  const refuse = (event: string): Promise<never> => {
    const refusal = realm.later('a refusal', () => {
      realm.fire(realm.document, event);
      throw realm.error('NotAllowedError', 'It needs a gesture of the user.');
    });
    refusal.catch(() => undefined);
    return refusal;
  };
  defineMembers(window.Element.prototype, {
    requestFullscreen: () => refuse('fullscreenerror'),
    requestPointerLock: () => refuse('pointerlockerror'),
  });
  defineMembers(window.Document.prototype, {
    fullscreenElement: null,
    pointerLockElement: null,
    exitPointerLock: (): void => undefined,
    hasFocus: () => true,
  });
  defineMembers(window.Navigator.prototype, { getGamepads: () => window.Array.of(null, null, null, null) });
  Object.assign(window, { confirm: () => false, prompt: () => null, open: () => null });
  installDialogElement(realm);
}
