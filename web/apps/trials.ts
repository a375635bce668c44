// Judges one screen, or one task.
import { writeFile } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Screen, Task } from './application.ts';
import { DevTools } from './judges/devtools.ts';
import { laidOutWords, type Word } from './judges/layout.ts';
import { judgeWords, type WordFindings } from './judges/pixels.ts';
import { accessibilityTree, type ControlFindings, hasModal, judgeControls } from './judges/tree.ts';
import type { Instance } from './setup/instance.ts';
import { messageOf, waitUntil } from './setup/programs.ts';
import type { Tabhand } from './tabhand.ts';

export type ScreenResult = { name: string } & ({ words: WordFindings; controls: ControlFindings } | { error: string });

export interface TaskResult {
  name: string;
  verdict: 'right' | 'failed' | 'false success' | 'false failure';
  commands: number;
  details: string[];
}

/** Keeps the view and the picture, at `stem` with an extension. */
export async function tryScreen(
  screen: Screen,
  tabhand: Tabhand,
  instance: Instance,
  stem: string,
): Promise<ScreenResult> {
  const { name } = screen;
  let devtools: DevTools | undefined;
  try {
    await tabhand.beginTrial(name);
    await tabhand.open(screen.path);
    await screen.reach?.(tabhand);
    if (tabhand.failures.length > 0) throw new Error(tabhand.failures.join('; '));
    devtools = await DevTools.attach(tabhand.portFile, instance.origin);
    const earlier = await wordsOnceLoaded(devtools, screen.shows);
    const view = await tabhand.snapshot('--all');
    const tree = await accessibilityTree(devtools);
    await writeFile(`${stem}.txt`, view.snapshot);
    await writeFile(`${stem}.png`, await devtools.picture(), 'base64');
    const controls = await judgeControls(devtools, tree, view);
    const words = await judgeWords(devtools, earlier, view.snapshot, hasModal(tree));
    if (words.painted === 0) throw new Error('no word is painted');
    return { name, words, controls };
  } catch (error) {
    return { name, error: messageOf(error) };
  } finally {
    devtools?.close();
  }
}

/** Loaded is when its words are there and their number has stopped changing. Tabhand is not asked, as it is on trial. */
async function wordsOnceLoaded(devtools: DevTools, shows: string): Promise<Word[]> {
  let words: Word[] = [];
  const isLoaded = async () => {
    const before = words.length;
    words = await laidOutWords(devtools);
    const text = words.map((word) => word.text).join(' ');
    return words.length === before && text.toLowerCase().includes(shows.toLowerCase());
  };
  await waitUntil(`the words "${shows}"`, isLoaded, 40);
  return words;
}

export async function tryTask(task: Task, tabhand: Tabhand, instance: Instance): Promise<TaskResult> {
  await tabhand.beginTrial(task.name);
  if ('wanted' in task && isDeepStrictEqual(await task.truth(instance), task.wanted))
    throw new Error(`"${task.name}" is done before it starts, so it would prove nothing`);
  const read = await task.perform(tabhand, instance).catch((error) => void tabhand.failures.push(messageOf(error)));
  const truth = await task.truth(instance);
  const claimed = 'wanted' in task ? task.wanted : read;
  const isRight = isDeepStrictEqual(truth, claimed);
  const details = [...tabhand.failures];
  if (!isRight) details.push(`the data has ${JSON.stringify(truth)}`, `and not ${JSON.stringify(claimed)}`);
  return {
    name: task.name,
    verdict: verdictOf(isRight, tabhand.failures.length === 0),
    commands: tabhand.commands,
    details,
  };
}

function verdictOf(isRight: boolean, saidDone: boolean): TaskResult['verdict'] {
  if (isRight) return saidDone ? 'right' : 'false failure';
  return saidDone ? 'false success' : 'failed';
}
