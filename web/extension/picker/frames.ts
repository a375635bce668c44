// The page together with its frames of the same origin. Any other frame is closed to us, and is one element.
import { elementAt, isFrame, lineage, queryAll } from '../../page/src/dom/tree';

/**
 * Each frame has classes of its own, so `instanceof` would miss a password field in one. This world is the picker's
 * alone, so it can go by the class's name.
 */
export function recogniseNodesOfFrames(): void {
  function hasInstance(this: { name: string }, value: unknown): boolean {
    for (let kind = Object(value); kind; kind = Object.getPrototypeOf(kind)) {
      if (Object.getOwnPropertyDescriptor(kind, Symbol.toStringTag)?.value === this.name) return true;
    }
    return false;
  }
  for (const base of [Node, NodeList]) {
    Object.defineProperty(base, Symbol.hasInstance, { value: hasInstance, configurable: true });
  }
}

/** What a frame shows, if it is open to us. */
export function contentOf(element: Element): Document | undefined {
  const content = isFrame(element) ? (element as HTMLIFrameElement).contentDocument : null;
  // Sibling hosts can open their frames to each other, but a pick is checked against the page's site alone.
  return content?.documentElement && content.defaultView?.origin === origin ? content : undefined;
}

export function frameAround(node: Node): Element | undefined {
  return node.ownerDocument?.defaultView?.frameElement ?? undefined;
}

/** The element itself, then its ancestors, out to the page's root. */
export function* outwards(element: Element | undefined): Generator<Element> {
  if (!element) return;
  yield* lineage(element);
  yield* outwards(frameAround(element));
}

/** In the order of the page. */
export function allElements(root: Document = document): Element[] {
  return queryAll('*', root).flatMap((element) => {
    const content = contentOf(element);
    return content ? [element, ...allElements(content)] : element;
  });
}

export function deepElementAt(x: number, y: number, root: Document = document): Element | undefined {
  const hit = elementAt(x, y, root) ?? undefined;
  const content = hit && contentOf(hit);
  if (!hit || !content) return hit;
  const { left, top, scaleX, scaleY } = viewportOf(hit);
  return deepElementAt((x - left) / scaleX, (y - top) / scaleY, content) ?? hit;
}

/** Where a box of `node` is in the window, as far as its frames show it. */
export function inWindow(box: DOMRect, node: Node): DOMRect {
  const frame = frameAround(node);
  if (!frame) return box;
  const { left, top, scaleX, scaleY } = viewportOf(frame);
  const { innerWidth = 0, innerHeight = 0 } = node.ownerDocument?.defaultView ?? {};
  const across = (x: number) => left + Math.min(Math.max(x, 0), innerWidth) * scaleX;
  const down = (y: number) => top + Math.min(Math.max(y, 0), innerHeight) * scaleY;
  const [x, y] = [across(box.left), down(box.top)];
  return inWindow(new DOMRect(x, y, across(box.right) - x, down(box.bottom) - y), frame);
}

export function boxOf(element: Element): DOMRect {
  return inWindow(element.getBoundingClientRect(), element);
}

/** `inWindow` follows a frame that is moved or scaled, but not one that is turned or mirrored. */
export function isUpright(frame: Element): boolean {
  return [...lineage(frame)].every((element) => {
    const { transform, rotate, scale, offsetPath } = getComputedStyle(element);
    const { a, b, c, d, is2D } = new DOMMatrix(transform);
    const unturned = rotate === 'none' && offsetPath === 'none' && !scale.includes('-');
    return unturned && is2D && b === 0 && c === 0 && a > 0 && d > 0;
  });
}

function viewportOf(frame: Element) {
  const [box, { paddingLeft, paddingTop }] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const { offsetWidth, offsetHeight } = frame as HTMLElement;
  const [scaleX, scaleY] = [box.width / offsetWidth || 1, box.height / offsetHeight || 1];
  const left = box.left + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scaleX;
  const top = box.top + (frame.clientTop + Number.parseFloat(paddingTop)) * scaleY;
  return { left, top, scaleX, scaleY };
}
