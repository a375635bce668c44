/** Forces styles on an element, and returns what takes them off again. What the page sets meanwhile stays. */
export function overrideStyle(element: Element, properties: Record<string, string>): () => void {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return () => {};
  const { style } = element;
  const attribute = element.getAttribute('style');
  const declarations = style.cssText;
  const earlier = Object.entries(properties).map(([name, value]) => {
    const before = { name, value: style.getPropertyValue(name), priority: style.getPropertyPriority(name) };
    style.setProperty(name, value, 'important');
    return before;
  });
  return () => {
    for (const { name, value, priority } of earlier) {
      if (style.getPropertyPriority(name) === 'important') style.setProperty(name, value, priority);
    }
    // The attribute has been rewritten in the browser's own spelling, which a selector may tell from the page's.
    if (style.cssText !== declarations || element.getAttribute('style') === attribute) return;
    if (attribute === null) element.removeAttribute('style');
    else element.setAttribute('style', attribute);
  };
}
