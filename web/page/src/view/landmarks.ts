// Which lines are a site's navigation, which may be folded, and which only get the room first or last.
import type { Line, LineKind } from '../../../protocol/inpage';
import { closest, parentOf } from '../dom/tree';
import type { Scope } from './scope';

const CONTENT = 'main, article, section, aside, dialog, [role=main], [role=article], [role=region], [role=dialog]';
/** A name can only move a message forward in a view that is cut short. */
const ERROR_NAME = /(^|[ _-])(errors?|errorbox|alert|danger|invalid-feedback)($|[ _-])/i;
/** Taller than this, it is a page about errors and not a message. */
const TALLEST_MESSAGE = 250;
/** Of the screen's width. */
const WIDEST_SIDEBAR = 0.3;
const LINK = new RegExp(`\\[[^\\]]*\\]${'\u0001'}\\d+${'\u0002'}`, 'g');

export function kindOfRegion(element: Element, role: string, isBlock: boolean, scope: Scope): LineKind | undefined {
  const names = isBlock ? `${element.getAttribute('class')} ${element.getAttribute('id')}` : '';
  const isMessage = scope.box.height < TALLEST_MESSAGE && (role === 'status' || ERROR_NAME.test(names));
  if (role === 'alert' || isMessage || scope.kind === 'alert') return 'alert';
  if (role === 'main' || role === 'article') return undefined;
  if (role === 'dialog' || role === 'alertdialog') return scope.layer?.floats ? 'overlay' : undefined;
  if (role === 'navigation' || role === 'menubar') return 'navigation';
  if (scope.kind === 'navigation') return scope.kind;
  return role === 'complementary' || isSiteFrame(element, role) ? 'aside' : scope.kind;
}

/** The header or footer of the whole site. */
function isSiteFrame(element: Element, role: string): boolean {
  const isOne = role === 'banner' || role === 'contentinfo' || /^(header|footer)$/.test(element.localName);
  return isOne && !closest(parentOf(element), CONTENT);
}

/** What can only be told from a whole line. A header may hold a record's fields, so only its bare links are navigation. */
export function sortLinkLines(lines: Map<Line, Scope>): void {
  const sidebarEdge = WIDEST_SIDEBAR * innerWidth;
  for (const [line, { owner, box }] of lines) {
    const isInSidebar = !line.kind && line.place !== 'on' && box.right < sidebarEdge;
    if (!(isInSidebar || line.kind === 'aside') || !isOnlyLinks(line.text)) continue;
    const frame = closest(owner, 'header, footer, [role=banner], [role=contentinfo]');
    line.kind = frame && isSiteFrame(frame, 'banner') ? 'navigation' : 'aside';
  }
}

function isOnlyLinks(text: string): boolean {
  return text.includes('\u0001') && !/[\p{L}\p{N}]/u.test(text.replace(LINK, ''));
}
