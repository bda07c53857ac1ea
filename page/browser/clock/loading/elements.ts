// Elements that load something and then fire `load` or `error`: images, scripts, style sheets and frames.
import { dispatchAgain, intercept } from '../core/events.ts';
import type { ClockScope } from '../core/scope.ts';
import { wrapAccessor, wrapMethod } from '../../wrap.ts';

const ENDS = ['load', 'error'];
const SELECTOR = 'img, link, style, iframe, video, audio';

/** An image that has been complete, or an element removed, for this long will get no event. In milliseconds. */
const POLL = 200;

interface Load {
  event?: Event;
  end(): void;
}

/** Holds each element's event until its turn. */
export class ElementLoads {
  readonly #loads = new WeakMap<EventTarget, Load>();
  readonly #watched = new WeakSet<EventTarget>();

  constructor(private readonly scope: ClockScope) {}

  /** The result resolves when the browser is done, and delivers the event. A later load of the element cancels this one. */
  expect(element: Element, what: string, url: string): () => Promise<void> {
    const { scope } = this;
    // The page's listeners on the document would come before ours on the element.
    for (const target of [element.ownerDocument, element]) this.#watch(target);
    const { promise, resolve } = Promise.withResolvers<void>();
    const load: Load = { end: resolve };
    this.cancel(element);
    this.#loads.set(element, load);
    return scope.taskFor(scope.workOn(what, url, element.localName === 'iframe'), promise, () => {
      if (this.#loads.get(element) !== load) return;
      this.#loads.delete(element);
      if (load.event !== undefined) dispatchAgain(element, load.event);
    });
  }

  isAwaited(element: Element): boolean {
    return this.#loads.has(element) && this.#loads.get(element)!.event === undefined;
  }

  /** No event will come. */
  cancel(element: Element): void {
    this.#loads.get(element)?.end();
    this.#loads.delete(element);
  }

  #watch(target: EventTarget): void {
    if (this.#watched.has(target)) return;
    this.#watched.add(target);
    intercept(target, ENDS, (event) => {
      const load = this.#loads.get(event.target!);
      if (load === undefined) return false;
      load.event = event;
      load.end();
      return true;
    });
  }
}

/** `onMedia` is told of each video and sound. */
export function orderElements(
  scope: ClockScope,
  loads: ElementLoads,
  onMedia: (media: HTMLMediaElement) => void,
): void {
  const { global } = scope;
  /** What each element was last seen to load. */
  const sources = new WeakMap<Element, string>();

  /** While a frame's document loads, its `load` event waits for its elements, so their own events must not come later. */
  const canHold = (): boolean => scope.pendingLoads !== undefined || global.document.readyState === 'complete';

  function expect(element: Element, what: string, url: string, isOver: () => boolean): void {
    if (!canHold()) return;
    scope.queueLoad(what, loads.expect(element, what, url));
    const poll = (wasOver: boolean): void => {
      if (!loads.isAwaited(element)) return;
      if (wasOver && isOver()) return loads.cancel(element);
      const isOverNow = isOver();
      scope.real.after(POLL, () => poll(isOverNow));
    };
    poll(false);
  }

  function noteImage(image: HTMLImageElement): void {
    // It loads at once, as in Node. Otherwise the browser decides in a real frame.
    if (image.loading === 'lazy') for (const loading of ['eager', 'lazy'] as const) image.loading = loading;
    expect(image, 'an image', image.src, () => image.complete);
  }

  /** `isSet` says that the attribute was set just now, which loads even the same image again. */
  function note(element: Element, isSet = false): void {
    const { localName, isConnected } = element;
    if (element.ownerDocument !== global.document || element.namespaceURI !== 'http://www.w3.org/1999/xhtml') return;
    if (localName === 'video' || localName === 'audio') return onMedia(element as HTMLMediaElement);
    const source = sourceOf(element);
    if (source === (sources.get(element) ?? '') && !isSet) return;
    sources.set(element, source);
    if (source === '') return loads.cancel(element);
    if (localName === 'img') return noteImage(element as HTMLImageElement);
    // The browser's own `load` event waits for these, and a style sheet that blocks a script must be heard of before it.
    if (!isConnected || global.document.readyState !== 'complete') return;
    expect(element, localName === 'iframe' ? 'a frame' : 'a style sheet or a link', source, () => !element.isConnected);
  }

  function noteTree(root: Node): void {
    if (!('querySelectorAll' in root)) return;
    if ((root as Element).matches?.(SELECTOR)) note(root as Element);
    for (const element of (root as Element).querySelectorAll(SELECTOR)) note(element);
  }

  const observer = new global.MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      if (type === 'attributes') noteTree(target);
      else addedNodes.forEach(noteTree);
    }
  });
  const observe = (root: Node): void =>
    observer.observe(root, {
      childList: true,
      subtree: true,
      attributeFilter: ['src', 'srcset', 'srcdoc', 'href', 'rel'],
    });
  // A frame keeps its window for the first document that it loads.
  let observed: Document | undefined;
  const observeDocument = (): undefined => {
    if (observed === global.document) return;
    observe((observed = global.document));
    // What it already has may have loaded, and would fire no event.
    for (const element of observed.querySelectorAll(SELECTOR)) sources.set(element, sourceOf(element));
    noteTree(observed);
  };
  observeDocument();
  scope.check('task', observeDocument);
  wrapMethod<Element, ShadowRoot>(global.Element.prototype, 'attachShadow', (call) => {
    const root = call();
    observe(root);
    return root;
  });

  // An image or a video loads outside the document too, where no observer sees it.
  for (const name of ['src', 'srcset']) {
    wrapAccessor(global.HTMLImageElement.prototype, name, 'set', (call, image) => (call(), note(image, true)));
  }
  for (const name of ['setAttribute', 'setAttributeNS', 'removeAttribute']) {
    wrapMethod(global.Element.prototype, name, (call, element, args) => {
      call();
      const isSource = /^src(set)?$/i.test(String(args[name.endsWith('NS') ? 1 : 0]));
      if (isSource && /^(img|video|audio)$/.test(element.localName)) note(element, true);
    });
  }
  wrapAccessor(global.Element.prototype, 'innerHTML', 'set', (call, element) => (call(), noteTree(element)));
  const noteCopy = (call: () => Node): Node => {
    const copy = call();
    noteTree(copy);
    return copy;
  };
  wrapMethod<Node, Node>(global.Node.prototype, 'cloneNode', noteCopy);
  wrapMethod<Document, Node>(global.Document.prototype, 'importNode', noteCopy);
}

/** It is empty if the element has nothing to load, or would fire no event for it. */
function sourceOf(element: Element): string {
  if (element.localName === 'img') {
    const { src, srcset, parentElement } = element as HTMLImageElement;
    return src + srcset || (parentElement?.localName === 'picture' ? 'picture' : '');
  }
  if (!element.isConnected) return '';
  const isCss = /^(text\/css|)$/i.test(element.getAttribute('type') ?? '');
  if (element.localName === 'style') return (isCss && /@import\b[^;]*/.exec(element.textContent)?.[0]) || '';
  if (element.localName === 'iframe') {
    const { src, srcdoc, loading } = element as HTMLIFrameElement;
    if (srcdoc !== '') return `about:srcdoc#${srcdoc.length}`;
    return /^(https?|blob|data):/.test(src) && loading !== 'lazy' ? src.split('#')[0] : '';
  }
  const { relList, href, disabled } = element as HTMLLinkElement;
  const isSheet = relList.contains('stylesheet') && !disabled && isCss;
  return isSheet || relList.contains('modulepreload') ? href : '';
}
