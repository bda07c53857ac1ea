// The classes of Geometry Interfaces.
import type { Realm } from '../realm/realm.ts';
import { DOMMatrix, DOMMatrixReadOnly } from './dom-matrix.ts';
import { DOMPoint, DOMPointReadOnly, DOMQuad, DOMRect, DOMRectReadOnly } from './dom-point.ts';

export function installGeometry(realm: Realm): void {
  realm.defineClasses({ DOMMatrixReadOnly, DOMMatrix, DOMPointReadOnly, DOMPoint, DOMQuad });
  // A DOM library makes rectangles of its own class, which must stay instances of it.
  if (!('DOMRect' in realm.global)) realm.defineClasses({ DOMRectReadOnly, DOMRect });
  if (realm.isWindow) realm.define({ WebKitCSSMatrix: realm.global.DOMMatrix });
}
