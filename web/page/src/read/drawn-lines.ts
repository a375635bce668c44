// A code editor whose text we cannot ask for is read from the lines that it has drawn.
import { CODE_LINE, codeEditorAround } from '../fields';

/** An editor pads its text by no more than this. */
const PADDING = 24;

/** False only if the text starts at the top of the editor's content, and ends with room to spare. */
export function isPartlyDrawn(field: Element): boolean {
  const editor = codeEditorAround(field);
  const lines = [...(editor?.querySelectorAll(CODE_LINE) ?? [])];
  const content = lines[0]?.parentElement?.getBoundingClientRect();
  if (!editor || !content) return true;
  const frame = editor.getBoundingClientRect();
  const boxes = lines.map((line) => line.getBoundingClientRect());
  const top = Math.min(...boxes.map((box) => box.top));
  const bottom = Math.max(...boxes.map((box) => box.bottom));
  const lineHeight = Math.min(...boxes.map((box) => box.height));
  const startsAtTop = top >= frame.top - 1 && top - content.top < Math.min(lineHeight, PADDING);
  const endsInside = bottom < frame.bottom - 1 && bottom < innerHeight;
  return !startsAtTop || !(endsInside || content.bottom - bottom < lineHeight);
}
