// The view of one frame: the walk, and what can only be decided once it is complete.
import type { FrameView, Line, View } from '../../../protocol/inpage';
import { forgetUnsure, hasUnsure } from '../aria/from-tree';
import { hasSuspects } from '../closed-roots';
import { generators } from '../dom/generated';
import { clip, tidy } from '../dom/text';
import { ask } from '../hints';
import { observe } from '../mutations';
import { node } from '../refs/registry';
import { beginWatch, endWatch } from '../settle';
import { sortLinkLines } from './landmarks';
import { cover } from './modal';
import { placeOf } from './region';
import { rootScope } from './scope';
import { marksIn, tellTwinsApart } from './twins';
import { Walker } from './walker';

/** Past this many elements a whole walk takes about half a second, which an action would pay twice. */
const HUGE_PAGE = 40_000;

export function walk(request: View): Walker {
  observe(document);
  ask('hints');
  const near = request.near && document.getElementsByTagName('*').length > HUGE_PAGE;
  const walker = new Walker({ ...request, near });
  const root = request.root ? node(request.root) : document.documentElement;
  if (!request.root) forgetUnsure();
  if (!request.root && !near && request.style !== 'bare') generators.prepare();
  if (root && request.style !== 'bare') walker.element(root, rootScope(root));
  walker.out.endLine();
  return walker;
}

export function view(request: View): FrameView {
  const walker = walk(request);
  const origins = walker.out.origins();
  cover(origins, walker.dialogs);
  sortLinkLines(origins);
  const lines = request.style === 'controls' ? controlLines(walker) : walker.out.lines;
  if (request.style !== 'markdown') tellTwinsApart(lines, walker.controls.found);
  const [load] = performance.getEntriesByType('navigation');
  if (request.phase === 'before') beginWatch(lines);
  if (request.phase === 'after') endWatch();
  return {
    url: location.href,
    title: clip(tidy(document.title), 150),
    status: (load instanceof PerformanceNavigationTiming && load.responseStatus) || null,
    is_pdf: document.contentType === 'application/pdf',
    is_loading: document.readyState !== 'complete',
    lines,
    nodes: walker.controls.found.map((control) => control.node),
    secrets: walker.controls.secrets,
    suspects: hasSuspects(),
    unsure: hasUnsure(),
    unread: walker.unread,
  };
}

/** One line a control, between the headings, alerts and frames that say where it is. */
function controlLines({ out, controls, blocks }: Walker): Line[] {
  const byId = new Map(controls.found.map((control) => [control.node.id, control]));
  const headings = new Set(blocks.headings);
  return out.lines.flatMap((line, index) => {
    if (line.frame || line.kind === 'alert' || line.kind === 'remark' || headings.has(index)) return line;
    return marksIn(line.text).flatMap((id) => {
      const control = byId.get(id);
      if (!control) return [];
      const { top, bottom } = control.scope.box;
      return { ...line, text: control.text, place: placeOf(top, bottom, control.scope.region) };
    });
  });
}
