// Prints results, and decides whether they pass.
import type { ScreenResult, TaskResult } from './trials.ts';

const MOST_NAMELESS = 0.08;

export interface Results {
  name: string;
  screens: ScreenResult[];
  tasks: TaskResult[];
  /** Why it could not be tried to the end. */
  error?: string;
}

function indented(lines: string[]): string {
  return lines.map((line) => `\n      ${line.slice(0, 300)}`).join('');
}

export function describeScreen(screen: ScreenResult): string {
  if ('error' in screen) return `  ${screen.name}: not judged${indented([screen.error])}`;
  const { words, controls } = screen;
  const lost = words.lost.length > 0 ? [`lost: ${words.lost.join(' ')}`] : [];
  const figures = `${words.painted} words, ${controls.compared} controls, ${controls.nameless} of ${controls.refs} refs nameless`;
  return `  ${screen.name}: ${figures}${indented([...lost, ...new Set(controls.differences)])}`;
}

export function describeTask({ name, verdict, commands, details }: TaskResult): string {
  return `  ${name}: ${verdict}, in ${commands} commands${indented(details)}`;
}

function totalsOf({ screens }: Results) {
  const judged = screens.flatMap((screen) => ('error' in screen ? [] : screen));
  const sum = (count: (screen: (typeof judged)[number]) => number) =>
    judged.reduce((total, screen) => total + count(screen), 0);
  return {
    judged: judged.length,
    painted: sum(({ words }) => words.painted),
    lost: sum(({ words }) => words.lost.length),
    compared: sum(({ controls }) => controls.compared),
    differing: sum(({ controls }) => controls.differences.length),
    nameless: sum(({ controls }) => controls.nameless) / (sum(({ controls }) => controls.refs) || 1),
  };
}

export function passes(results: Results): boolean {
  const { judged, lost, differing, nameless } = totalsOf(results);
  const seesAll = judged === results.screens.length && lost === 0 && differing === 0 && nameless < MOST_NAMELESS;
  return results.error === undefined && seesAll && results.tasks.every((task) => task.verdict === 'right');
}

export function summary(all: Results[]): string {
  const rows = all.map((results) => {
    const { judged, painted, lost, compared, differing, nameless } = totalsOf(results);
    const count = (verdict: TaskResult['verdict']) => results.tasks.filter((task) => task.verdict === verdict).length;
    return [
      results.error === undefined ? results.name : `${results.name} (broke off)`,
      `${judged} of ${results.screens.length}`,
      `${lost} of ${painted}`,
      `${differing} of ${compared}`,
      `${(100 * nameless).toFixed(1)}%`,
      `${count('right')} of ${results.tasks.length}`,
      count('false success'),
      count('false failure'),
    ];
  });
  const header = [
    'Application',
    'Screens',
    'Words lost',
    'Controls that differ',
    'Nameless refs',
    'Tasks right',
    'False successes',
    'False failures',
  ];
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}
