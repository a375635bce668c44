// Notices when the user types or clicks in a session's tab, which is then never closed.
import { delay, ignore } from './async';
import { noteInput } from './at-work';
import { runInFrames } from './scripts';
import { run, saveRun } from './store';

/** A popup, or a tab that is being woken, is in front for less than this. */
const PASSING_MS = 1000;

export function markUsed(tab: number): void {
  const held = run.held.get(tab);
  if (!held || held.used) return;
  held.used = true;
  void saveRun();
}

async function isInFront(tab: number): Promise<boolean> {
  return (await chrome.tabs.get(tab).catch(ignore))?.active === true;
}

/** A person can use only the front tab of a window, so no other page is listened to. */
export async function listenIfInFront(tab: number): Promise<void> {
  if (!run.held.has(tab) || !(await isInFront(tab))) return;
  if (await runInFrames(tab, reportInput)) return;
  // What the user does in a page that lets nothing in cannot be known, so it is taken to be work. A blank one holds none.
  await delay(PASSING_MS);
  const now = await chrome.tabs.get(tab).catch(ignore);
  if (now?.active && now.url !== 'about:blank' && !(await runInFrames(tab, reportInput))) markUsed(tab);
}

/** A message from `reportInput`. */
export function hearInput(at: unknown, { tab }: chrome.runtime.MessageSender): void {
  const held = run.held.get(tab?.id ?? -1);
  if (held && tab?.id !== undefined && typeof at === 'number' && noteInput(held, at)) markUsed(tab.id);
}

/** Runs in the page's frames. */
function reportInput(): void {
  const world: typeof globalThis & { tabhandReport?: (event: Event) => void } = globalThis;
  world.tabhandReport ??= (event) => {
    // These are on their way to the browser or the system, as when the user steps through their tabs.
    const isShortcut = event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey || event.altKey);
    if (event.isTrusted && !isShortcut) chrome.runtime.sendMessage(Date.now()).catch(() => undefined);
  };
  for (const type of ['keydown', 'pointerdown', 'paste', 'drop', 'compositionstart']) {
    addEventListener(type, world.tabhandReport, { capture: true, passive: true });
  }
}
