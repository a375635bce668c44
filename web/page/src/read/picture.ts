// Measures the page for a picture, and dresses it for one.
import type { Dress, Measure, NodeLabel, Viewport } from '../../../protocol/inpage';
import { hidden } from '../act/obstacles';
import { pointAt, reveal } from '../act/search';
import { labelsOf, queryAll } from '../dom/tree';
import { isRendered } from '../dom/visibility';
import { node, nodeAsIs } from '../refs/registry';
import { isSensitive } from '../secrets';
import { overrideStyle } from './override-style';

let undo: (() => void)[] = [];

export function measure({ node: id, reveal: bringIntoView }: Measure): Viewport {
  const element = id ? node(id) : undefined;
  if (element && !isRendered(element)) throw hidden(element);
  if (element && bringIntoView) reveal(element, 'nearest');
  const box = element?.getBoundingClientRect();
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    visible: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    page_width: Math.max(scrollWidth, innerWidth),
    page_height: Math.max(scrollHeight, innerHeight),
    pixel_ratio: devicePixelRatio,
    corners: box ? [pointAt(box.left, box.top), pointAt(box.right, box.bottom)] : [],
  };
}

export function dress({ labels }: Dress): boolean {
  for (const step of undo) step();
  undo = [];
  if (!labels) return false;
  for (const input of queryAll('input:not([type=password])').filter(isSensitive))
    undo.push(overrideStyle(input, { '-webkit-text-security': 'disc' }));
  if (labels.length === 0) return undo.length > 0;
  const layer = document.createElement('div');
  layer.style.cssText = 'all:initial;position:absolute;top:0;left:0;pointer-events:none';
  layer.attachShadow({ mode: 'closed' }).append(...labels.flatMap(badge));
  // A popover is drawn above everything, modal dialogs included.
  layer.popover = 'manual';
  document.documentElement.append(layer);
  layer.showPopover();
  undo.push(() => layer.remove());
  return true;
}

function badge({ node: id, text }: NodeLabel): HTMLElement[] {
  const element = nodeAsIs(id);
  const box = [element, ...labelsOf(element)]
    .map((part) => part.getBoundingClientRect())
    .find(({ width }) => width > 2);
  if (!box) return [];
  const outline = document.createElement('div');
  outline.style.cssText = `position:absolute;box-sizing:border-box;border:1px solid #d6006c;left:${box.x + scrollX}px;top:${box.y + scrollY}px;width:${box.width}px;height:${box.height}px`;
  const tag = outline.appendChild(document.createElement('span'));
  tag.style.cssText = `position:absolute;left:-1px;${box.y + scrollY < 12 ? 'top' : 'bottom'}:100%;padding:0 2px;background:#d6006c;color:#fff;font:bold 11px/12px sans-serif`;
  tag.textContent = text;
  return [outline];
}
