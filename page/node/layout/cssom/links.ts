// Loads what `<link>` elements point to, and fires their events and those of `<style>`. Bundlers wait for them.
import { URL } from 'node:url';
import type { WindowRealm } from '../../document/window-realm.ts';
import { LoadError, Site } from '../../loading/site.ts';
import { defineMembers } from '../../realm/expose.ts';
import { Faults } from '../../realm/faults.ts';
import { isElement } from '../cascade/flat-tree.ts';
import { nodesOf } from '../changes.ts';
import { hasRelation, sheetOwnersIn, styleSheetsOf } from '../style-sheets.ts';

const PRELOADS = ['preload', 'modulepreload', 'prefetch'];
const RELATIONS = [
  ...PRELOADS,
  'stylesheet',
  'alternate',
  'canonical',
  'dns-prefetch',
  'icon',
  'manifest',
  'next',
  'preconnect',
];

export function installLinks(realm: WindowRealm): void {
  const sheets = styleSheetsOf(realm);
  /** What each element has loaded last. */
  const loaded = new WeakMap<Element, string>();

  /** A hint is no need of the page. If the file is missing, the request that does need it will say so. */
  function canPreload(href: string): boolean {
    try {
      const { root, origin } = realm.environment.site;
      new Site(root, origin, new Faults()).read(new URL(href, realm.baseUrl()).href);
      return true;
    } catch (error) {
      if (error instanceof LoadError) return false;
      throw error;
    }
  }

  function update(element: Element): void {
    const href = element.getAttribute('href')?.trim() ?? '';
    const isSheet =
      element.localName === 'style' || (hasRelation(element, 'stylesheet') && !element.hasAttribute('disabled'));
    const isRequest = element.localName === 'style' || (href !== '' && URL.canParse(href, realm.baseUrl()));
    const request = `${isSheet} ${href}`;
    if (
      !element.isConnected ||
      !isRequest ||
      !(isSheet || PRELOADS.some((relation) => hasRelation(element, relation)))
    ) {
      loaded.delete(element);
    } else if (loaded.get(element) !== request) {
      loaded.set(element, request);
      realm.queueLoad(`loading ${href || 'a style sheet'}`, () => {
        if (loaded.get(element) !== request || !element.isConnected) return;
        const hasLoaded =
          element.localName === 'style' || (isSheet ? sheets.sheetOf(element) !== undefined : canPreload(href));
        realm.fire(element, hasLoaded ? 'load' : 'error');
      });
    }
  }

  sheets.changes.listen((records) => {
    for (const { type, target, addedNodes, removedNodes } of records) {
      if (type === 'attributes' && (target as Element).localName === 'link') update(target as Element);
      if (type !== 'childList') continue;
      for (const node of [removedNodes, addedNodes].flatMap(nodesOf))
        if (isElement(node)) sheetOwnersIn(node).forEach(update);
    }
  });
  realm.watcher.onConnected('link', update);
  sheetOwnersIn(realm.document).forEach(update);

  const { prototype } = realm.global.HTMLLinkElement;
  const relList = Object.getOwnPropertyDescriptor(prototype, 'relList')!;
  const supports = (relation: string): boolean => RELATIONS.includes(String(relation).toLowerCase());
  Object.defineProperty(prototype, 'relList', {
    ...relList,
    get(this: Element): DOMTokenList {
      return Object.defineProperty(relList.get!.call(this) as DOMTokenList, 'supports', {
        value: supports,
        configurable: true,
      });
    },
  });
  defineMembers(prototype, {
    get disabled(): boolean {
      return this.hasAttribute('disabled');
    },
    set disabled(value: boolean) {
      this.toggleAttribute('disabled', Boolean(value));
    },
  });
}
