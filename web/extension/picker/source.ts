// Runs once in the page's own world, where a development build leaves its notes. It only reads. A page can forge them.
import type { SourceClue } from '../shared/picker';

interface Fiber {
  return?: Fiber;
  _debugSource?: { fileName?: string; lineNumber?: number };
  _debugStack?: { stack?: string };
}

interface Annotated extends Element {
  __svelte_meta?: { loc?: { file?: string; line?: number; char?: number } };
  __vnode?: { props?: { __v_inspector?: string } };
  __vueParentComponent?: { type?: { __file?: string } };
  __vue__?: { $options?: { __file?: string } };
}

/** Each holds `PATH:LINE`, and perhaps more after another colon. */
const JOINED = ['data-v-inspector', 'data-insp-path', 'data-source-loc', 'data-locatorjs', 'data-tsd-source'];
const APART = [
  ['data-inspector-relative-path', 'data-inspector-line'],
  ['data-astro-source-file', 'data-astro-source-loc'],
  ['data-component-path', 'data-component-line'],
  ['data-source-file', 'data-source-line'],
  ['data-sentry-source-file', ''],
] as const;
const LIBRARY = /node_modules|\/\.vite\/deps\//;

/** The nearest place in the user's own code, since an element may be written by a library. */
export function run(element: Element): SourceClue | undefined {
  for (let current: Annotated | null = element; current; current = parentOf(current)) {
    const clues = [...attributes(current), svelte(current), ...react(current), ...vue(current)];
    const own = clues.find((clue) => clue && !LIBRARY.test('script' in clue ? clue.script : clue.path));
    if (own) return own;
  }
  return undefined;
}

function parentOf({ parentElement, parentNode }: Element): Element | null {
  return parentNode instanceof ShadowRoot ? parentNode.host : parentElement;
}

function place(path: unknown, line?: unknown): SourceClue | undefined {
  return path && typeof path === 'string' ? { path, line: Number.parseInt(String(line), 10) || null } : undefined;
}

function joined(written: string | null | undefined): SourceClue | undefined {
  const [, path, line] = written?.match(/^(.+?):(\d+)(:|$)/) ?? [];
  return place(path, line);
}

function attributes(element: Element): (SourceClue | undefined)[] {
  return [
    ...JOINED.map((name) => joined(element.getAttribute(name))),
    ...APART.map(([path, line]) => place(element.getAttribute(path), element.getAttribute(line))),
  ];
}

/** Before version 5, which has no `char`, Svelte counts lines from 0. */
function svelte({ __svelte_meta: meta }: Annotated): SourceClue | undefined {
  const { file, line = 0, char } = meta?.loc ?? {};
  return place(file, char === undefined ? line : line + 1);
}

/** Vue itself names only the file. Its inspector plugin adds the line. */
function vue({ __vnode, __vueParentComponent, __vue__ }: Annotated): (SourceClue | undefined)[] {
  return [
    joined(__vnode?.props?.__v_inspector),
    place(__vueParentComponent?.type?.__file ?? __vue__?.$options?.__file),
  ];
}

/** React 18 keeps the place itself. React 19 keeps a stack, whose second frame is the JSX in the served script. */
function react(element: Element): (SourceClue | undefined)[] {
  const clues = [];
  let fiber: Fiber | undefined = Object.entries(element).find(([key]) => key.startsWith('__reactFiber$'))?.[1];
  for (; fiber && clues.length < 100; fiber = fiber.return) {
    const { _debugSource: source, _debugStack: error } = fiber;
    const [, script, line, column] = error?.stack?.split('\n')[2]?.match(/([\w-]+:\/\/.+):(\d+):(\d+)\)?$/) ?? [];
    clues.push(
      script ? { script, line: Number(line), column: Number(column) } : place(source?.fileName, source?.lineNumber),
    );
  }
  return clues;
}
