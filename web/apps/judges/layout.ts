// The words that Chromium has laid out, from its own record of text boxes.
import type { DevTools } from './devtools.ts';

export const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const ELEMENT_NODE = 1;

export type Box = [left: number, top: number, width: number, height: number];

export interface Word {
  text: string;
  /** In the viewport. Within a text box, it is estimated from the number of characters. */
  box: Box;
  /** The element whose text it is. */
  element: number;
  /** It touches the text beside it, so it may be a part of a longer word. */
  isFragment: boolean;
}

interface DocumentSnapshot {
  scrollOffsetX: number;
  scrollOffsetY: number;
  nodes: {
    parentIndex: number[];
    nodeType: number[];
    backendNodeId: number[];
    pseudoType: { index: number[] };
    contentDocumentIndex: { index: number[]; value: number[] };
  };
  layout: { nodeIndex: number[]; bounds: Box[]; text: number[]; styles: number[][] };
  textBoxes: { layoutIndex: number[]; bounds: Box[]; start: number[]; length: number[] };
}

interface PageSnapshot {
  documents: DocumentSnapshot[];
  strings: string[];
}

export async function laidOutWords(devtools: DevTools): Promise<Word[]> {
  const page = await devtools.send<PageSnapshot>('DOMSnapshot.captureSnapshot', { computedStyles: ['visibility'] });
  const words = wordsIn(page, 0, 0, 0);
  words.forEach((word, index) => {
    const next = words[index + 1];
    if (!next || Math.abs(word.box[0] + word.box[2] - next.box[0]) > 0.5 || Math.abs(word.box[1] - next.box[1]) > 8)
      return;
    word.isFragment = true;
    next.isFragment = true;
  });
  return words;
}

/** Of one document, whose frame has its corner at `frameLeft` and `frameTop`, and of the frames in it. */
function wordsIn(page: PageSnapshot, index: number, frameLeft: number, frameTop: number): Word[] {
  const document = page.documents[index];
  if (!document) return [];
  const { nodes, layout, textBoxes } = document;
  const left = frameLeft - document.scrollOffsetX;
  const top = frameTop - document.scrollOffsetY;
  const pseudoElements = new Set(nodes.pseudoType.index);
  const elementOf = (node: number): number =>
    node < 0 || (nodes.nodeType[node] === ELEMENT_NODE && !pseudoElements.has(node))
      ? (nodes.backendNodeId[node] ?? 0)
      : elementOf(nodes.parentIndex[node] ?? -1);

  const own = textBoxes.layoutIndex.flatMap((object, at) => {
    // A hidden copy of a label often lies under it, to keep room for its bold form.
    if (page.strings[layout.styles[object]?.[0] ?? -1] === 'hidden') return [];
    const [x = 0, y = 0, width = 0, height = 0] = textBoxes.bounds[at] ?? [];
    const start = textBoxes.start[at] ?? 0;
    const line = page.strings[layout.text[object] ?? -1]?.slice(start, start + (textBoxes.length[at] ?? 0)) ?? '';
    const step = width / line.length;
    const element = elementOf(layout.nodeIndex[object] ?? -1);
    return [...line.matchAll(WORD)].map(({ 0: text, index: offset }): Word => {
      return { text, element, isFragment: false, box: [left + x + offset * step, top + y, text.length * step, height] };
    });
  });
  const framed = nodes.contentDocumentIndex.index.flatMap((node, at) => {
    const frame = layout.bounds[layout.nodeIndex.indexOf(node)];
    return frame ? wordsIn(page, nodes.contentDocumentIndex.value[at] ?? -1, left + frame[0], top + frame[1]) : [];
  });
  return [...own, ...framed];
}
