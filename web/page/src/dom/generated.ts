// Text that a style sheet draws with `::before` and `::after`.
import { counterValues, inSystem, type Pseudo } from './counters';
import { RuleTargets } from './rules';
import { printable } from './text';

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
/** A string, a function or the slash that comes before the text for screen readers. */
const PART = new RegExp(String.raw`${STRING}|[\w-]+\((?:${STRING}|[^")])*\)|/`, 'g');
const ARGUMENT = new RegExp(String.raw`${STRING}|[^\s,]+`, 'g');

/** Rules that draw only an icon font's glyph or an empty box are most of all, and are passed over. */
export const generators = new RuleTargets((rule, selector) => {
  if (!/::(before|after)/.test(selector)) return false;
  const content = printable(rule.style.content);
  return /(attr|var|counters?)\(/.test(content) || /^[^"]*"\s*[^\s"]|"\s*[^\s"][^"]*"$/.test(content);
});

export interface Generated {
  style: CSSStyleDeclaration;
  painted: string;
  /** What it adds to an accessible name. */
  spoken: () => string;
}

export function generatedBy(element: Element, pseudo: Pseudo, withCounters: boolean): Generated | undefined {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (content === 'none' || content === '""' || style.display === 'none') return undefined;
  const parts: string[] = content.match(PART) ?? [];
  const slash = parts.indexOf('/');
  const textOf = (some: string[]) =>
    printable(some.map((part) => (withCounters && counterText(element, pseudo, part)) || unquoted(part)).join(''));
  const painted = textOf(slash < 0 ? parts : parts.slice(0, slash));
  return { style, painted, spoken: () => (slash < 0 ? painted : textOf(parts.slice(slash + 1))) };
}

function unquoted(part: string): string {
  if (!part.startsWith('"')) return '';
  const unescaped = (_: string, code: string | undefined, plain: string) =>
    code ? String.fromCodePoint(Number.parseInt(code, 16)) : plain;
  return part.slice(1, -1).replace(/\\(?:([\da-f]{1,2}) ?|(.))/g, unescaped);
}

function counterText(element: Element, pseudo: Pseudo, part: string): string {
  const [, plural, list] = /^counter(s?)\((.*)\)$/s.exec(part) ?? [];
  const [name, ...rest] = list?.match(ARGUMENT) ?? [];
  if (!name) return '';
  const values = counterValues(element, pseudo, name).slice(plural ? 0 : -1);
  const separator = plural ? unquoted(rest.shift() ?? '') : '';
  return rest[0] === 'none' ? '' : values.map((value) => inSystem(value, rest[0] ?? '')).join(separator);
}
