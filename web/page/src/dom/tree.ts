// The tree as it is drawn: through shadow roots, open or closed, and their slots.
import { eachUntilYield } from './memo';

const { ELEMENT_NODE, TEXT_NODE } = Node;
// The recorder is another script in the same world, and needs the roots that the engine has opened.
const world: typeof globalThis & { tabhandRoots?: WeakMap<Element, ShadowRoot> } = globalThis;
world.tabhandRoots ??= new WeakMap();
const closedRoots = world.tabhandRoots;

export function rememberClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

// A form's fields shadow its properties: with `<input name=matches>`, `form.matches` is that input.
export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

export function tagOf(element: Element): string {
  const tag = element.localName;
  return typeof tag === 'string' ? tag : 'form';
}

function relative(way: 'parentNode' | 'firstChild' | 'nextSibling'): (node: Node) => Node | null {
  const getter = Object.getOwnPropertyDescriptor(Node.prototype, way)?.get;
  return (node) => getter?.call(node);
}

const parentNode = relative('parentNode');
const firstChild = relative('firstChild');
const nextSibling = relative('nextSibling');

export function childrenOf(element: Element): Element[] {
  return [...Reflect.get(Element.prototype, 'children', element)];
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function isElement(node: Node): node is Element {
  return node.nodeType === ELEMENT_NODE;
}

export function isText(node: Node): node is Text {
  return node.nodeType === TEXT_NODE;
}

export function eachChild(element: Element, visit: (child: Node) => void): void {
  const assigned =
    element.localName === 'slot' && element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  if (assigned?.length) {
    for (const child of assigned) visit(child);
    return;
  }
  for (let child = firstChild(shadowOf(element) ?? element); child; child = nextSibling(child)) visit(child);
}

export function parentOf(node: Element | Text): Element | null {
  if (node.assignedSlot) return node.assignedSlot;
  const parent = parentNode(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!parent || !isElement(parent)) return null;
  const slots = closedRoots.get(parent)?.querySelectorAll('slot');
  return (slots && [...slots].find((slot) => slot.assignedNodes().includes(node))) ?? parent;
}

/** The element itself, then its ancestors. */
export function* lineage(element: Element | null): Generator<Element> {
  for (let current = element; current; current = parentOf(current)) yield current;
}

export function closest(element: Element | null, test: string | ((element: Element) => boolean)): Element | undefined {
  for (let current = element; current; current = parentOf(current)) {
    if (typeof test === 'string' ? matches(current, test) : test(current)) return current;
  }
  return undefined;
}

export function contains(ancestor: Element, element: Element | null): boolean {
  let current = element;
  while (current && current !== ancestor) current = parentOf(current);
  return current !== null;
}

export function queryAll(selector: string, root: Document | ShadowRoot | Element = document): Element[] {
  let found = [...root.querySelectorAll(selector)];
  const hosts = root instanceof Element ? [root, ...root.querySelectorAll('*')] : root.querySelectorAll('*');
  for (const host of hosts) {
    const shadow = shadowOf(host);
    if (shadow) found = found.concat(queryAll(selector, shadow));
  }
  return found;
}

/** The elements that an attribute such as `aria-labelledby` names. */
export function referenced(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute);
  const root = ids && element.getRootNode();
  if (!ids || !(root instanceof Document || root instanceof ShadowRoot)) return [];
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

export function focused(): Element | null {
  let element = document.activeElement;
  for (;;) {
    const inner = element && shadowOf(element)?.activeElement;
    if (!inner) return element;
    element = inner;
  }
}

export function elementAt(x: number, y: number, within = document): Element | null {
  let hit = within.elementFromPoint(x, y);
  for (;;) {
    const root = hit && shadowOf(hit);
    if (!root) return hit;
    let inner = root.elementFromPoint(x, y);
    // Slotted text is reported as its host, which hides the control around the slot.
    if (inner === hit) inner = root.elementsFromPoint(x, y).find((element) => root.contains(element)) ?? null;
    if (!inner || !root.contains(inner)) return inner ?? hit;
    hit = inner;
  }
}

export function elementAtMiddleOf(element: Element): Element | null {
  const { x, y, width, height } = element.getBoundingClientRect();
  return elementAt(x + width / 2, y + height / 2);
}

export function isFrame(element: Element): boolean {
  if (element.localName === 'object') return element instanceof HTMLObjectElement && element.contentWindow !== null;
  // The browser's PDF viewer is itself an embed, in a document of that type.
  if (element.localName === 'embed')
    return (
      document.contentType !== 'application/pdf' && !/^(image|video|audio)\//.test(element.getAttribute('type') ?? '')
    );
  return element.localName === 'iframe' || element.localName === 'frame';
}

/** An element's own `labels` searches the whole document, which for every button of a long page takes minutes. */
const labelsIn = eachUntilYield((root: Node) => {
  const labels = root instanceof Document || root instanceof ShadowRoot ? root.querySelectorAll('label') : [];
  return Map.groupBy(labels, (label): Element | null => label.control);
});

export function labelsOf(element: Element): HTMLLabelElement[] {
  const mayHaveLabels = 'labels' in element || tagOf(element).includes('-');
  return (mayHaveLabels && labelsIn(Node.prototype.getRootNode.call(element)).get(element)) || [];
}

/** The links of an image map. They have no box of their own. */
export function areasOf(image: Element): Element[] {
  const name = image.getAttribute('usemap')?.slice(1);
  return name ? [...document.querySelectorAll(`map[name="${CSS.escape(name)}"] area[href]`)] : [];
}

export function imageOf(area: Element): Element | undefined {
  return area.localName === 'area' ? [...document.images].find((image) => areasOf(image).includes(area)) : undefined;
}

/** In the order of the document. */
export function precedes(first: Node, second: Node): boolean {
  return Boolean(first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING);
}
