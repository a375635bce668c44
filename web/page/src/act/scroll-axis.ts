// One direction of scrolling, and how far a box can go in it.
import type { Direction } from '../../../protocol/inpage';
import { styleOf } from '../dom/visibility';

export class Axis {
  private readonly isSideways: boolean;
  private readonly sign: number;

  constructor(direction: Direction) {
    this.isSideways = direction === 'left' || direction === 'right';
    this.sign = direction === 'up' || direction === 'left' || direction === 'top' ? -1 : 1;
  }

  offset(box: Element): number {
    return this.isSideways ? box.scrollLeft : box.scrollTop;
  }

  size(box: Element): number {
    return this.isSideways ? box.clientWidth : box.clientHeight;
  }

  range(box: Element): number {
    return (this.isSideways ? box.scrollWidth : box.scrollHeight) - this.size(box);
  }

  edge(element: Element): number {
    const { x, y } = element.getBoundingClientRect();
    return this.isSideways ? x : y;
  }

  /** A wheel can move it. A script could also move what hides its overflow, such as the page behind a dialog. */
  scrolls(box: Element): boolean {
    if (this.range(box) <= 1) return false;
    // The body's overflow is the page's, unless the root has its own.
    const root = document.documentElement;
    const pageOwner = styleOf(root).overflow === 'visible' ? (document.body ?? root) : root;
    if (box === document.scrollingElement) return !/hidden|clip/.test(this.overflow(pageOwner));
    return box !== pageOwner && /auto|scroll/.test(this.overflow(box));
  }

  hasRoom(box: Element): boolean {
    const offset = this.offset(box);
    const fromStart = offset < 0 || (offset === 0 && this.startsAtFarEnd(box)) ? offset + this.range(box) : offset;
    return (this.sign > 0 ? this.range(box) - fromStart : fromStart) > 1;
  }

  scroll(box: Element, pixels: number): void {
    const { dx, dy } = this.deltas(pixels);
    box.scrollBy({ left: dx, top: dy, behavior: 'instant' });
  }

  deltas(pixels: number): { dx: number; dy: number } {
    return this.isSideways ? { dx: this.sign * pixels, dy: 0 } : { dx: 0, dy: this.sign * pixels };
  }

  private overflow(box: Element): string {
    return this.isSideways ? styleOf(box).overflowX : styleOf(box).overflowY;
  }

  /** Its offset then counts down from 0, as in a chat that grows upwards. */
  private startsAtFarEnd(box: Element): boolean {
    const { display, flexDirection, direction } = styleOf(box);
    const isReversed =
      display.endsWith('flex') && flexDirection === (this.isSideways ? 'row-reverse' : 'column-reverse');
    return isReversed !== (this.isSideways && direction === 'rtl');
  }
}
