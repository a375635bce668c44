// Functions that the judges run in the page. Each travels alone, as its source.
import type { Box } from './layout.ts';

/** Makes all text transparent, in frames too, or shows it again. */
export function setAllTextHidden(hidden: boolean): void {
  const visit = (view: Window & typeof globalThis) => {
    const sheets = view.document.adoptedStyleSheets;
    if (hidden) {
      const sheet = new view.CSSStyleSheet();
      sheet.replaceSync(`*, ::before, ::after, ::marker { -webkit-text-fill-color: transparent !important; transition: none !important }
        text, tspan { fill: transparent !important }`);
      sheets.push(sheet);
    } else sheets.pop();
    for (const frame of view.document.querySelectorAll('iframe')) {
      const inner = frame.contentDocument?.defaultView;
      if (inner) visit(inner);
    }
  };
  visit(window);
}

/** The same for one element. An animation overrides its style and leaves the markup alone. */
export function setTextHidden(element: HTMLElement, hidden: boolean): void {
  const id = 'hidden-text';
  const style = element instanceof SVGElement ? { fill: 'transparent' } : { visibility: 'hidden' };
  if (hidden) element.animate([style, style], { id, duration: 1, fill: 'both' });
  else for (const animation of element.getAnimations()) if (animation.id === id) animation.cancel();
}

/** For each box, whether two pictures differ there by more than a smudge. */
export async function differIn(boxes: Box[], ...pictures: [string, string]): Promise<boolean[]> {
  const decode = async (base64: string) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
    if (!canvas) throw new Error('there is no canvas');
    canvas.drawImage(bitmap, 0, 0);
    return canvas.getImageData(0, 0, bitmap.width, bitmap.height);
  };
  const first = await decode(pictures[0]);
  const second = await decode(pictures[1]);
  return boxes.map(([left, top, width, height]) => {
    let changed = 0;
    // The box's margins may hold a neighbour's ink.
    for (let y = Math.max(Math.round(top + height / 4), 0); y < Math.min(top + height * 0.8, first.height); y++) {
      for (let x = Math.max(Math.round(left), 0); x < Math.min(left + width, first.width); x++) {
        const green = 4 * (y * first.width + x) + 1;
        if (Math.abs((first.data[green] ?? 0) - (second.data[green] ?? 0)) > 32) changed += 1;
      }
    }
    return changed >= Math.max(4, width / 3);
  });
}

/** Whether it has a size, and its middle is in the viewport with nothing over it. */
export function isInReach(element: HTMLElement): boolean {
  const box = element.getClientRects()[0];
  const root = element.getRootNode() as Document | ShadowRoot;
  // A native option has no ref: the view lists it with its select.
  if (element.localName === 'option') return false;
  if (!box || box.width < 3 || box.height < 3) return false;
  const hit = root.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
  return element.contains(hit);
}
