// Makes the DOM library's <img> load its image.
import type { WindowRealm } from '../../document/window-realm.ts';
import { defineMembers } from '../../realm/expose.ts';
import { IMAGE_SOURCE } from '../../../images/bitmap.ts';
import { ImageLoader } from './image-loader.ts';
import { ImageStore } from './image-store.ts';
import { isInPicture } from './source-set.ts';

const isImage = (node: Node): node is HTMLImageElement => (node as Element).localName === 'img';

export function installImageElement(realm: WindowRealm): void {
  const { watcher, document, global } = realm;
  const store = new ImageStore(realm);
  const loaders = new WeakMap<Element, ImageLoader>();

  function loaderOf(image: Element): ImageLoader {
    if (!loaders.has(image)) loaders.set(image, new ImageLoader(realm, store, image as HTMLImageElement));
    return loaders.get(image)!;
  }

  /** The images of a <template> or of DOMParser's documents do not load. */
  const isActive = (image: Element): boolean => image.ownerDocument === document;

  /** An element that was parsed or cloned has its attributes already. */
  function started(image: Element): ImageLoader {
    if (!loaders.has(image) && isActive(image) && (image.hasAttribute('src') || image.hasAttribute('srcset')))
      loaderOf(image).update();
    return loaderOf(image);
  }

  function reselectAround(source: Element): void {
    if (!isInPicture(source) || !isActive(source)) return;
    for (const image of [...source.parentElement!.children].filter(isImage)) started(image).reselect();
  }

  for (const name of ['src', 'srcset', 'sizes']) {
    watcher.onAttribute('img', name, (image) => isActive(image) && loaderOf(image).update());
  }
  for (const name of ['srcset', 'sizes', 'media', 'type']) watcher.onAttribute('source', name, reselectAround);
  watcher.onConnected('img', (image) => started(image).reselect());
  watcher.onConnected('source', reselectAround);
  onCreatedOutsideDocument(realm, function visit(node) {
    if (isImage(node)) started(node);
    for (let child = node.firstChild; child !== null; child = child.nextSibling) visit(child);
  });

  /** The size on the page if the image is shown, or else the attribute, or else, as in Chromium, the file's. */
  function sideOf(image: HTMLImageElement, side: 'width' | 'height'): number {
    const shown = image.isConnected ? image[side === 'width' ? 'clientWidth' : 'clientHeight'] : 0;
    const attribute = Number.parseInt(image.getAttribute(side) ?? '');
    return shown || (attribute >= 0 ? attribute : started(image).pixelSize[side]);
  }

  defineMembers(global.HTMLImageElement.prototype, {
    get complete() {
      return started(this).isComplete;
    },
    get currentSrc() {
      return started(this).currentUrl;
    },
    get naturalWidth() {
      return started(this).naturalSize.width;
    },
    get naturalHeight() {
      return started(this).naturalSize.height;
    },
    get width() {
      return sideOf(this, 'width');
    },
    set width(value: number) {
      this.setAttribute('width', String(Math.max(0, value | 0)));
    },
    get height() {
      return sideOf(this, 'height');
    },
    set height(value: number) {
      this.setAttribute('height', String(Math.max(0, value | 0)));
    },
    decode() {
      return started(this).decode();
    },
    [IMAGE_SOURCE]() {
      return started(this).source;
    },
  });
}

/** Reports the trees that cloning or `innerHTML` makes, which no observer of the document sees. */
function onCreatedOutsideDocument({ global }: WindowRealm, visit: (root: Node) => void): void {
  const { cloneNode } = global.Node.prototype;
  const { importNode } = global.Document.prototype;
  const visited = (copy: Node): Node => (visit(copy), copy);
  defineMembers(global.Node.prototype, {
    cloneNode(deep = false) {
      return visited(cloneNode.call(this, deep));
    },
  });
  defineMembers(global.Document.prototype, {
    importNode(node: Node, deep = false) {
      return visited(importNode.call(this, node, deep));
    },
  });
  const innerHtml = Object.getOwnPropertyDescriptor(global.Element.prototype, 'innerHTML')!;
  Object.defineProperty(global.Element.prototype, 'innerHTML', {
    ...innerHtml,
    set(this: Element, markup: string) {
      innerHtml.set!.call(this, markup);
      if (/<img/i.test(markup)) visit(this);
    },
  });
}
