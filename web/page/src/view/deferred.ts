// Content that `content-visibility: auto` has left without style or layout until it is scrolled to.

export function holdsDeferredContent(element: Element): boolean {
  for (let child = element.firstElementChild; child; child = child.nextElementSibling) {
    if (child.checkVisibility({ contentVisibilityAuto: true })) return false;
  }
  return element.firstElementChild !== null;
}

/**
 * Styling one such box makes the next measurement lay out the page again, which for a long feed takes minutes.
 * So all those that will be read are styled together.
 */
export function styleDeferredContent(isWanted: (holder: Element) => boolean): void {
  const holders = [...document.querySelectorAll('*')].filter(
    (element) => holdsDeferredContent(element) && element.checkVisibility({ contentVisibilityAuto: true }),
  );
  for (const holder of holders.filter(isWanted)) holder.firstElementChild?.checkVisibility();
}
