// Why a target cannot be used, in words that say what to do about it.
import { nameOf } from '../aria/name';
import { isControl, roleOf } from '../aria/role';
import { isDisabled, isInert } from '../aria/state';
import { clip, quote, tidy } from '../dom/text';
import { closest, contains, elementAtMiddleOf, lineage, matches, parentOf, queryAll } from '../dom/tree';
import { isRendered, isSeen, NO_COLOUR } from '../dom/visibility';
import { CODE_EDITOR, fieldFor } from '../fields';
import { describe, describeWithRef } from '../refs/registry';
import { notYet, type Refused } from '../refusal';

const OPENER = 'button, summary, [role=button], [role=tab], [aria-haspopup], [aria-expanded], a[href], label';
const FRAMED_EDITOR = 'body[contenteditable]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';

/** The visible control that probably reveals a hidden element. */
function openerOf(element: Element): Element | undefined {
  const hidden = [...lineage(element)].filter((ancestor) => !isSeen(ancestor));
  for (const box of hidden) {
    const id = CSS.escape(box.getAttribute('id') ?? '');
    const labelledBy = matches(box, '[role=tabpanel]') && CSS.escape(box.getAttribute('aria-labelledby') ?? '');
    const selector = `[aria-controls~="${id}"], [popovertarget="${id}"]${labelledBy ? `, [id="${labelledBy}"]` : ''}`;
    const named = id || labelledBy ? queryAll(selector).find(isSeen) : undefined;
    if (named) return named;
  }
  const outermost = hidden.at(-1);
  const around = outermost && parentOf(outermost);
  const beside = around && around !== document.body ? [...around.querySelectorAll(OPENER)].filter(isSeen) : [];
  const opener = beside.length <= 3 ? beside[0] : undefined;
  const isShownControl = (other: Element) =>
    isControl(other) && isRendered(other) && !contains(outermost ?? element, other);
  return opener instanceof HTMLLabelElement
    ? ([...(around?.querySelectorAll('input') ?? [])].find(isShownControl) ?? opener)
    : opener;
}

/** An editor hides the textarea that it was made from, and stands next to it. */
function editorBeside(textarea: Element): string | undefined {
  const selector = `iframe, [contenteditable=true], ${CODE_EDITOR}`;
  const siblings = [textarea.nextElementSibling, textarea.previousElementSibling];
  for (const sibling of siblings.filter((other) => other !== null)) {
    for (const editor of (matches(sibling, selector) ? [sibling] : queryAll(selector, sibling)).filter(isSeen)) {
      if (!(editor instanceof HTMLIFrameElement)) return describeWithRef(fieldFor(editor));
      if (editor.contentDocument?.querySelector(FRAMED_EDITOR))
        return `the target ${FRAMED_EDITOR}, which is the textbox in ${describeWithRef(editor)}`;
    }
  }
  return undefined;
}

export function whyHidden(element: Element): string {
  const editor = element instanceof HTMLTextAreaElement && editorBeside(element);
  if (editor) return `hidden, and an editor is drawn beside it: use ${editor}`;
  const opener = openerOf(element);
  if (!opener) return 'hidden';
  const how = opener.role === 'menuitem' ? 'hover over' : 'open it with';
  return `hidden in a closed menu or panel: ${how} ${describeWithRef(opener)}`;
}

export function hidden(element: Element): Refused {
  return notYet('not_actionable', `${describe(element)} is ${whyHidden(element)}`);
}

export function requireEnabled(element: Element): void {
  const control = closest(element, isControl) ?? element;
  if (isDisabled(control)) throw notYet('not_actionable', `${describe(control)} is disabled`);
}

export function covered(element: Element, by: Element): Refused {
  return notYet('covered', `${describe(element)} is covered by ${describeCover(by, element)}`);
}

/** Names the whole banner or dialog, and the controls that might dismiss it. */
function describeCover(hit: Element, target: Element): string {
  const layers = [...lineage(hit)].filter((layer) => !contains(layer, target));
  const floating = layers.findLast((layer) => /fixed|sticky|absolute/.test(getComputedStyle(layer).position));
  let cover = closest(hit, DIALOG) ?? floating ?? hit;
  const isBackdrop = !tidy(cover.textContent ?? '') || contains(cover, target);
  if (isBackdrop)
    cover = queryAll(DIALOG).findLast((dialog) => isRendered(dialog) && !contains(dialog, target)) ?? cover;
  if (isControl(cover)) return describeWithRef(cover);
  const text =
    cover instanceof HTMLElement && !contains(cover, target)
      ? clip(nameOf(cover, '') || tidy(cover.innerText), 80)
      : '';
  const id = cover.getAttribute('id');
  const selector = cover.localName + (id ? `#${id}` : cover.classList[0] ? `.${cover.classList[0]}` : '');
  const buttons = text ? queryAll('button, [role=button], a[href]', cover).filter(isSeen).slice(0, 4) : [];
  const title = `${roleOf(cover) || `<${clip(tidy(selector), 40)}>`}${text ? ` ${quote(text)}` : ''}`;
  return buttons.length > 0 ? `${title}, which has ${buttons.map(describeWithRef).join(', ')}` : title;
}

/** As "Loading…" does: it fills a box around the field that holds much more than the field. */
function masksBoxOf(layer: Element, field: Element): boolean {
  const box = layer instanceof HTMLElement && getComputedStyle(layer).position === 'absolute' && layer.offsetParent;
  if (!box || !contains(box, field) || !isSeen(field) || closest(layer, 'label')) return false;
  const area = ({ clientWidth, clientHeight }: Element) => clientWidth * clientHeight;
  const isPainted = getComputedStyle(layer).backgroundColor !== NO_COLOUR;
  return (
    isPainted && area(layer) >= 0.9 * area(box) && area(box) > 3 * area(field) && layer.clientHeight <= box.clientHeight
  );
}

/** Fields take no pointer, so a floating label over one is no obstacle. A layer over the whole page is. */
export function requireReachable(field: Element, surface: Element): void {
  if (!isRendered(surface)) throw hidden(field);
  requireEnabled(field);
  if (isInert(field)) throw notYet('covered', `${describe(field)} is inert, as behind a dialog`);
  surface.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const hit = elementAtMiddleOf(surface);
  const spansPage = (layer: Element) => {
    if (matches(layer, ':modal')) return true;
    const box = layer.getBoundingClientRect();
    return (
      /fixed|absolute/.test(getComputedStyle(layer).position) && box.width * box.height > 0.6 * innerWidth * innerHeight
    );
  };
  const blocks = (layer: Element) => spansPage(layer) || masksBoxOf(layer, surface);
  if (hit && closest(hit, (layer) => !contains(layer, surface) && !contains(surface, layer) && blocks(layer))) {
    throw covered(field, hit);
  }
}
