// Controls that share a name.
import type { Line } from '../../../protocol/inpage';
import { contextOf, surroundingsOf } from '../refs/item';
import { mark } from '../refs/registry';
import type { Control } from './controls';

/** Finding a twin's context is slow, and a page with more twins than this has them in rows that speak for themselves. */
const MOST_TWINS = 150;

export function marksIn(text: string): number[] {
  return text
    .split('\u0001')
    .slice(1)
    .map((part) => Number.parseInt(part, 10));
}

/** Adds context to controls that share a name, unless the text on their line tells them apart already. */
export function tellTwinsApart(lines: Line[], controls: Control[]): void {
  const withoutRef = ({ text }: Control) => text.split('\u0001', 1)[0];
  const twins = new Map<number, Control[]>();
  for (const group of Map.groupBy(controls, withoutRef).values()) {
    if (group.length === 1) continue;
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
    if (line.covered || line.kind === 'navigation' || !line.text.includes('\u0001')) continue;
    const ids = marksIn(line.text);
    if (!ids.some((id) => twins.has(id))) continue;
    const here = ids.flatMap((id) => byId.get(id) ?? []);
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
