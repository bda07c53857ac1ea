// Builds a document from its parsed HTML, in order, and stops at each script, which must see only what comes before it.
import { type DefaultTreeAdapterTypes as Parsed, parse, parseFragment } from 'parse5';

export class DocumentBuilder {
  /** For each element, the lines of the file that come before the end of its start tag. */
  readonly lineOffsets = new WeakMap<Element, number>();
  readonly #document: Document;
  /** A template's contents belong to a document of their own, in which nothing loads or runs. */
  readonly #template: HTMLTemplateElement;

  constructor(document: Document) {
    this.#document = document;
    this.#template = document.createElement('template');
  }

  /** Yields each script once it is in the document. */
  *buildDocument(html: string): Generator<HTMLScriptElement> {
    const { childNodes, mode } = parse(html, { sourceCodeLocationInfo: true });
    const compatMode = mode === 'quirks' ? 'BackCompat' : 'CSS1Compat';
    Object.defineProperty(this.#document, 'compatMode', { value: compatMode, configurable: true });
    this.#document.replaceChildren();
    yield* this.#append(childNodes, this.#document);
  }

  /** The same for the text of `document.write`. */
  *buildFragment(html: string, parent: Node): Generator<HTMLScriptElement> {
    yield* this.#append(parseFragment(html).childNodes, parent);
  }

  *#append(nodes: Parsed.ChildNode[], parent: Node): Generator<HTMLScriptElement> {
    for (const node of nodes) {
      const goesOnInside = 'childNodes' in node && node.childNodes.some(hasScript);
      const made = parent.appendChild(this.#create(node, this.#document, !goesOnInside));
      if (goesOnInside) yield* this.#append(node.childNodes, made);
      else if (node.nodeName === 'script') yield made as HTMLScriptElement;
    }
  }

  #create(node: Parsed.ChildNode, document: Document, withChildren: boolean): Node {
    if ('value' in node) return document.createTextNode(node.value);
    if ('data' in node) return document.createComment(node.data);
    if ('publicId' in node)
      return document.implementation.createDocumentType(node.name || 'html', node.publicId, node.systemId);
    const element = this.#createElement(node, document);
    const startTag = node.sourceCodeLocation?.startTag;
    if (startTag !== undefined) this.lineOffsets.set(element, startTag.endLine - 1);
    const [from, to] = 'content' in node ? [node.content, (element as HTMLTemplateElement).content] : [node, element];
    for (const child of withChildren ? from.childNodes : [])
      to.appendChild(this.#create(child, to.ownerDocument, true));
    return element;
  }

  /** HTML's parser allows names that the DOM's methods refuse, such as `@click`. Those go through `innerHTML`. */
  #createElement({ namespaceURI, tagName, attrs }: Parsed.Element, document: Document): Element {
    const isPlain = (name: string): boolean => /^[a-z][\w.-]*$/i.test(name);
    // A script made by `createElement` would run by itself as it enters the document.
    const element =
      isPlain(tagName) && tagName !== 'script'
        ? document.createElementNS(namespaceURI, tagName)
        : document.importNode(this.#parseTag(`<${tagName}>`));
    for (const { namespace, prefix, name, value } of attrs) {
      if (namespace !== undefined || isPlain(name)) {
        element.setAttributeNS(namespace ?? null, prefix ? `${prefix}:${name}` : name, value);
      } else {
        const attribute = document.importNode(this.#parseTag(`<p ${name}>`).attributes[0]);
        element.setAttributeNode(Object.assign(attribute, { value }));
      }
    }
    return element;
  }

  #parseTag(tag: string): Element {
    this.#template.innerHTML = tag;
    return this.#template.content.firstElementChild!;
  }
}

function hasScript(node: Parsed.ChildNode): boolean {
  return node.nodeName === 'script' || ('childNodes' in node && node.childNodes.some(hasScript));
}
