// Which option a label names, in a native select or a custom list.
import { fold } from '../dom/text';

export interface Labelled {
  /** The ways to read it, its whole name first. */
  names: string[];
  /** The heading that it is listed under, or ''. */
  group: string;
}

/** How an option is told from another of the same label. */
export function withGroup({ names, group }: Labelled): string {
  return group ? `${group} > ${names[0]}` : (names[0] ?? '');
}

/** All that the label names equally well: exactly, else but for case, else, unless `whole`, by their first words or their code. */
export function named<T extends Labelled>(options: T[], label: string, whole: boolean): T[] {
  const wanted = fold(label);
  // "Paris" is "Paris, France", but "1" is not "1,000", nor "Guinea" "Guinea-Bissau".
  const startsIt = (name: string) => {
    const words = fold(name).replace(/^[^\p{L}\p{N}]+ /u, '');
    return words.startsWith(wanted) && /^($|\(|[,:;.]? (?!\d{3}\b))/.test(words.slice(wanted.length));
  };
  const tests: ((option: T) => boolean)[] = [
    ({ names }) => names[0] === label.trim(),
    ({ names }) => names.some((name) => fold(name) === wanted),
    (option) => fold(withGroup(option)) === wanted,
    ({ names }) => !whole && wanted !== '' && names.some(startsIt),
    // A code in brackets, as in "Salem (SLE)".
    ({ names }) => !whole && names.some((name) => fold(name).endsWith(` (${wanted.replace(/^\((.*)\)$/, '$1')})`)),
  ];
  for (const test of tests) {
    const found = options.filter(test);
    if (found.length > 0) return found;
  }
  return [];
}

/** The option's name, with its group if that is needed to find it again. */
export function uniqueName(option: Labelled, options: Labelled[], label = ''): string {
  const [name = ''] = option.names;
  if (options.some((other) => other.names[0] === name && other.group !== option.group)) return withGroup(option);
  return option.names.find((other) => fold(other) === fold(label)) ?? name;
}

/** Likely ones first, so that a long list still helps. */
export function likeliestFirst(options: Labelled[], label: string): string[] {
  const stem = fold(label).slice(0, 3);
  const likely = (name: string) => Number(fold(name).includes(stem));
  return options.flatMap(({ names }) => names[0] || []).toSorted((a, b) => likely(b) - likely(a));
}
