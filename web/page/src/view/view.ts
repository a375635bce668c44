// The view of one frame: the walk, and what can only be decided once it is complete.
import type { FrameView, Line, View } from '../../../protocol/inpage';
import { hasSuspects } from '../closed-roots';
import { clip, tidy } from '../dom/text';
import { contains, elementAt } from '../dom/tree';
import { ask } from '../hints';
import { observe } from '../mutations';
import { contextOf, surroundingsOf } from '../refs/item';
import { mark, node } from '../refs/registry';
import { beginWatch, endWatch } from '../settle';
import type { Control } from './controls';
import { placeOf, rootScope } from './scope';
import { Walker } from './walker';

/** Past this many elements a whole walk takes about half a second, which an action would pay twice. */
const HUGE_PAGE = 40_000;
/** Finding a twin's context is slow, and a page with more twins than this has them in rows that speak for themselves. */
const MOST_TWINS = 150;

export function walk(request: View): Walker {
  observe(document);
  ask('hints');
  const near = request.near && document.getElementsByTagName('*').length > HUGE_PAGE;
  const walker = new Walker({ ...request, near });
  const root = request.root ? node(request.root) : document.documentElement;
  if (root) walker.element(root, rootScope(root));
  walker.out.endLine();
  return walker;
}

export function view(request: View): FrameView {
  const walker = walk(request);
  coverForModal(walker);
  const lines = request.style === 'controls' ? controlLines(walker) : walker.out.lines;
  if (request.style !== 'markdown') tellTwinsApart(lines, walker.controls.found);
  const [load] = performance.getEntriesByType('navigation');
  if (request.phase === 'before') beginWatch();
  if (request.phase === 'after') endWatch();
  return {
    url: location.href,
    title: clip(tidy(document.title), 150),
    status: (load instanceof PerformanceNavigationTiming && load.responseStatus) || null,
    is_pdf: document.contentType === 'application/pdf',
    lines,
    nodes: walker.controls.found.map((control) => control.node),
    secrets: walker.controls.secrets,
    suspects: hasSuspects(),
    unread: walker.unread,
  };
}

/** The modal on top, if any: of several, the one that takes a click at its middle. */
export function topModal({ modals }: Walker): Walker['modals'][number] | undefined {
  const shown = modals.filter(({ start, end }) => end > start);
  const onTop = shown.findLast(({ element }) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return contains(element, elementAt(x + width / 2, Math.max(y, 0) + Math.min(height, innerHeight) / 2));
  });
  return onTop ?? shown.at(-1);
}

/** A modal's own menus and toasts are often attached after it, outside it. */
function coverForModal(walker: Walker): void {
  const modal = topModal(walker);
  if (!modal) return;
  const native = modal.element.matches(':modal');
  walker.out.lines.forEach((line, index) => {
    const inside = index >= modal.start && index < modal.end;
    const inOtherModal = walker.modals.some(({ start, end }) => index >= start && index < end);
    const floatsOver =
      walker.out.floating.has(line) && !inOtherModal && (line.kind === 'alert' || (!native && index >= modal.end));
    if (!inside && !floatsOver) line.covered = true;
  });
}

/** One line a control, between the headings, alerts and frames that say where it is. */
function controlLines({ out, controls, blocks }: Walker): Line[] {
  const byId = new Map(controls.found.map((control) => [control.node.id, control]));
  const headings = new Set(blocks.headings);
  return out.lines.flatMap((line, index) => {
    if (line.frame || line.kind === 'alert' || headings.has(index)) return line;
    return marksIn(line.text).flatMap((id) => {
      const control = byId.get(id);
      if (!control) return [];
      const { top, bottom } = control.scope.box;
      return { ...line, text: control.text, place: placeOf(top, bottom, control.scope) };
    });
  });
}

function marksIn(text: string): number[] {
  return text
    .split('\u0001')
    .slice(1)
    .map((part) => Number.parseInt(part, 10));
}

/** Adds context to controls that share a name, unless the text on their line tells them apart already. */
function tellTwinsApart(lines: Line[], controls: Control[]): void {
  const withoutRef = ({ text }: Control) => text.split('\u0001', 1)[0];
  const twins = new Map<number, Control[]>();
  for (const group of Map.groupBy(controls, withoutRef).values()) {
    const destinations = new Set(group.map(({ element }) => element.getAttribute('href') ?? element));
    if (destinations.size > 1) for (const control of group) twins.set(control.node.id, group);
  }
  const byId = new Map(controls.map((control) => [control.node.id, control]));
  const contexts = new Map<Control, string | undefined>();
  const context = (control: Control) => {
    const { element, node } = control;
    if (!contexts.has(control))
      contexts.set(control, contextOf(element, node.role, node.name) ?? surroundingsOf(element));
    return contexts.get(control);
  };
  for (const line of twins.size > 0 ? lines : []) {
    const here = marksIn(line.text).flatMap((id) => byId.get(id) ?? []);
    if (line.covered || line.kind === 'navigation' || !here.some(({ node }) => twins.has(node.id))) continue;
    const words = here.reduce((text, control) => text.replace(control.text, ''), line.text);
    // A link with a name of its own beside the twin, such as a title before "Edit", is context too.
    if (/[\p{L}\p{N}]/u.test(words) || here.some(({ node }) => node.role === 'link' && !twins.has(node.id))) continue;
    let last: string | undefined;
    for (const control of here) {
      if (contexts.size > MOST_TWINS) return;
      const others = twins.get(control.node.id)?.slice(0, 3) ?? [];
      const own = others.length > 0 ? context(control) : undefined;
      // A context that all the twins share, or that the line has given already, says nothing.
      if (!own || own === last || others.every((other) => context(other) === own)) continue;
      line.text = line.text.replace(mark(control.node.id), (ref) => `${ref} (${own})`);
      last = own;
    }
  }
}
