// Style sheets and layout. Nothing is painted: they are here so that a page gives its canvas the size that it would in
// Chromium. A script's question goes from api/ to `PageLayout`, which runs cascade/, then boxes/, then flows/.
import type { WindowRealm } from '../document/window-realm.ts';
import { defineMembers } from '../realm/expose.ts';
import { installElementSizes } from './api/element-sizes.ts';
import { Geometry } from './api/geometry.ts';
import { installHitTesting } from './api/hit-testing.ts';
import { installInnerText } from './api/inner-text.ts';
import { installInputEvents } from './api/input-events.ts';
import { installScrolling } from './api/scrolling.ts';
import { installWindowSizes } from './api/window.ts';
import { SHADOW_ROOTS } from './cascade/flat-tree.ts';
import { installObjectModel } from './cssom/index.ts';
import { installLinks } from './cssom/links.ts';
import { installObservers } from './observers.ts';
import { PageLayout } from './page-layout.ts';
import { LAYOUTS } from './painted.ts';

/** Events after which an element looks different, though no node has changed. */
const STATE_EVENTS = ['load', 'error', 'change', 'focus', 'blur'];

function followHiddenChanges(layout: PageLayout): void {
  const { global, document } = layout.realm;
  const { attachShadow } = global.Element.prototype;
  const onEvent = ({ target }: Event): void => {
    if (target instanceof global.Element && !/^(script|link|style)$/.test(target.localName))
      layout.changed(target.parentElement ?? target);
  };
  const follow = (root: Node): void => STATE_EVENTS.forEach((type) => root.addEventListener(type, onEvent, true));
  follow(document);
  defineMembers(global.Element.prototype, {
    attachShadow(init: ShadowRootInit): ShadowRoot {
      const root = attachShadow.call(this, init);
      SHADOW_ROOTS.set(this, root);
      layout.sheets.changes.observe(root);
      layout.changed(this);
      follow(root);
      return root;
    },
  });
}

export function installLayout(realm: WindowRealm): void {
  const layout = new PageLayout(realm);
  const geometry = new Geometry(layout);
  followHiddenChanges(layout);
  LAYOUTS.set(realm.document, layout);
  installLinks(realm);
  installObjectModel(geometry);
  installWindowSizes(realm);
  installElementSizes(geometry);
  installScrolling(geometry);
  installHitTesting(geometry);
  installInnerText(layout);
  installInputEvents(geometry);
  installObservers(geometry);
}
