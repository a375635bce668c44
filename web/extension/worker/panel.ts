// Shows the worker's state to open panels, and does what the user asks there.
import { isValidLabel } from '../shared/label';
import type { FromPanel, Intent, PanelState, Showing, TabView, ToPanel } from '../shared/panel-port';
import { ignore } from './async';
import { linkStatus, pair, send, unpair, wake } from './connection';
import { markSeen } from './news';
import { answer, openPrompts } from './prompts';
import { setStopped } from './stop';
import { loaded, run, saveSettings, settings } from './store';
import { isOffered, setOffered, showTab } from './user-tabs';

/** Each open panel, with what it has on screen once it has said so. */
const panels = new Map<chrome.runtime.Port, Showing | undefined>();

/** Waits for a panel that is still opening. */
let pendingIntent: Intent | undefined;

export function servePanel(port: chrome.runtime.Port): void {
  panels.set(port, undefined);
  port.onDisconnect.addListener(() => panels.delete(port));
  port.onMessage.addListener((message: FromPanel) => void loaded.then(() => obey(message, port)));
  void loaded.then(refreshPanels);
}

/** Must be called straight from the user's gesture, which an `await` would lose. */
export function openPanel(windowId: number, intent?: Intent): void {
  const reuse = (fits: (showing: Showing) => boolean) => {
    const [port, showing] = [...panels].find(([, each]) => each && fits(each)) ?? [];
    pendingIntent = port ? undefined : intent;
    if (port && intent) tell(port, { type: 'intent', intent });
    if (showing?.alone) chrome.windows.update(showing.window, { focused: true }).catch(ignore);
    return showing;
  };
  const inWindow = () => {
    if (reuse(({ alone }) => alone)) return;
    void chrome.windows.create({ url: 'panel.html', type: 'popup', width: 400, height: 640 });
  };
  if (reuse(({ window }) => window === windowId)?.alone) return;
  if (chrome.sidePanel) chrome.sidePanel.open({ windowId }).catch(inWindow);
  else inWindow();
}

/** Whether a panel shows it in the window that the user works in. Behind another program, it may not be seen. */
export async function isInView(conversation: string): Promise<boolean> {
  const current = await chrome.windows.getLastFocused().catch(ignore);
  if (!current?.focused) return false;
  return [...panels.values()].some(
    (showing) => showing?.conversation === conversation && showing.window === current.id,
  );
}

/** A conversation is seen when a panel turns to it, or when its panel's window comes to the front. */
export function seeWindow(windowId: number): void {
  for (const showing of panels.values()) {
    if (showing?.window === windowId && showing.conversation) markSeen(showing.conversation);
  }
}

export async function setLabel(label: string): Promise<void> {
  if (!isValidLabel(label)) throw new Error('that label is not allowed');
  await saveSettings({ label });
  send({ type: 'labelled', data: { label } });
}

async function obey(message: FromPanel, port: chrome.runtime.Port): Promise<void> {
  switch (message.type) {
    case 'stop':
      return setStopped(message.session, message.stopped);
    case 'answer':
      return answer(message.prompt, message.accepted);
    case 'offer':
      return setOffered(message.tab, message.offered).catch(ignore);
    case 'show':
      return showTab(message.tab).catch(ignore);
    case 'label':
      return setLabel(message.label);
    case 'pair':
      return tell(port, { type: 'paired', failure: await pair(message.link) });
    case 'unpair':
      return unpair();
    case 'showing':
      if (!panels.has(port)) return;
      if (pendingIntent && !panels.get(port)) {
        tell(port, { type: 'intent', intent: pendingIntent });
        pendingIntent = undefined;
      }
      panels.set(port, message);
      return seeWindow(message.window);
    case 'wake':
      return wake();
  }
}

function tell(port: chrome.runtime.Port, message: ToPanel): void {
  if (panels.has(port)) port.postMessage(message);
}

export async function refreshPanels(): Promise<void> {
  if (panels.size === 0) return;
  const state = describe(await chrome.tabs.query({}));
  for (const port of panels.keys()) tell(port, { type: 'state', state });
}

function describe(tabs: chrome.tabs.Tab[]): PanelState {
  const view = (id: number): TabView => {
    const tab = tabs.find((each) => each.id === id);
    return { id, title: tab?.title ?? '', url: tab?.url ?? '' };
  };
  const held = [...run.held];
  const names = [...new Set([...held.map(([, { session }]) => session), ...run.stopped])].sort();
  return {
    status: linkStatus(),
    browser: settings.id,
    label: settings.label,
    pairedWith: settings.pairing?.url ?? null,
    sessions: names.map((name) => ({
      name,
      stopped: run.stopped.has(name),
      tabs: held
        .filter(([, { session }]) => session === name)
        .map(([id, { from }]) => ({ ...view(id), borrowed: !!from })),
    })),
    prompts: openPrompts().map((prompt) => ({ ...prompt, page: view(prompt.tab) })),
    unseen: [...run.unseen],
    offered: tabs.filter(isOffered).map(({ id = -1 }) => view(id)),
  };
}
