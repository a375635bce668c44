// The service worker. Chrome wakes it only for listeners that are added in its first turn, so all are added here.
import type { ToExtension } from '../../protocol/relay';
import { DAEMON_PORT, PANEL_PORT } from '../shared/panel-port';
import { PICKER_PORT } from '../shared/picker';
import { text } from '../shared/text';
import { ignore } from './async';
import { answerCall } from './calls';
import { closeAllChannels, closeChannel, deliverFrame, openChannel } from './channels';
import { connect, linkStatus, send, start } from './connection';
import { detach, detachAll, detachLeftovers, isOurPage, noteDetached, relay } from './debugger';
import { expectDownload, expectNoDownload, watchDownloads } from './downloads';
import { guardClosedDialog, noteLeaveDialog, watchFocus } from './focus';
import { adoptPopup, forgetTab, releaseTab } from './held-tabs';
import type { Link } from './link';
import { markTab, refreshMarks } from './marks';
import { NEWS_PREFIX, watchConversations } from './news';
import { isInView, openPanel, refreshPanels, seeWindow, servePanel } from './panel';
import { servePicker } from './picker';
import { ask, watchNotifications, withdraw, withdrawAll } from './prompts';
import { stopAll } from './stop';
import { loaded, onChange, run, saveRun } from './store';
import { closeIfEmpty } from './windows';

function receive(message: ToExtension, link: Link): void {
  switch (message.type) {
    case 'cdp':
      relay(message.data, link);
      break;
    case 'call':
      void answerCall(message.data.id, message.data.call, link);
      break;
    case 'ask':
      ask(message.data).catch(ignore);
      break;
    case 'withdraw':
      withdraw(message.data.prompt);
      break;
    case 'channel_frame':
      deliverFrame(message.data.channel, message.data.frame);
      break;
    case 'channel_closed':
      closeChannel(message.data.channel);
      break;
  }
}

function dropped(): void {
  detachAll();
  withdrawAll();
  closeAllChannels();
  // Otherwise the next daemon says which tabs to release. None will come now.
  if (linkStatus().kind === 'revoked') for (const tab of run.held.keys()) releaseTab(tab).catch(ignore);
}

/** Delays a listener until the saved state is there. */
function whenLoaded<Arguments extends unknown[]>(listener: (...args: Arguments) => unknown) {
  return (...args: Arguments) => void loaded.then(() => listener(...args));
}

chrome.debugger.onEvent.addListener(({ tabId: tab, sessionId: child }, method, params = {}) => {
  if (tab === undefined) return;
  send({ type: 'cdp_event', data: { tab, child, method, params } });
  if (method === 'Page.downloadWillBegin') {
    const { url, suggestedFilename } = params as { url: string; suggestedFilename: string };
    expectDownload(tab, url, suggestedFilename);
  } else if (method === 'Page.javascriptDialogOpening' && (params as { type: string }).type === 'beforeunload') {
    noteLeaveDialog(tab);
  } else if (method === 'Page.javascriptDialogClosed') {
    guardClosedDialog(tab);
  }
});

chrome.debugger.onDetach.addListener(
  whenLoaded(({ tabId: tab }, reason) => {
    if (tab === undefined) return;
    // The user dismissed the debugging bar, which is one bar for all tabs.
    if (reason === 'canceled_by_user') stopAll();
    noteDetached(tab);
    send({ type: 'detached', data: { tab } });
  }),
);

chrome.webNavigation.onCreatedNavigationTarget.addListener(
  whenLoaded(({ tabId, sourceTabId, url }) => adoptPopup(tabId, sourceTabId, url)),
);
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
  const held = frameId === 0 ? run.held.get(tabId) : undefined;
  if (!held) return;
  if (isOurPage(url)) void detach(tabId).then(() => send({ type: 'detached', data: { tab: tabId } }));
  // Chrome clears a tab's badge when it navigates.
  markTab(tabId);
  if (held.opener !== undefined) expectNoDownload(held.session);
});

chrome.tabs.onRemoved.addListener(whenLoaded(forgetTab));
chrome.tabs.onRemoved.addListener((_tab, { windowId }) => void closeIfEmpty(windowId).catch(ignore));
chrome.tabs.onReplaced.addListener(whenLoaded((_added, removed) => forgetTab(removed)));
chrome.tabs.onUpdated.addListener((_tab, { title, url }) => void ((title || url) && refreshPanels()));
chrome.tabGroups.onRemoved.addListener(whenLoaded(({ id }) => run.groups.delete(id) && saveRun()));

chrome.runtime.onConnect.addListener((port) => {
  if (port.sender?.origin !== location.origin) port.disconnect();
  else if (port.name === PANEL_PORT) servePanel(port);
  else if (port.name === DAEMON_PORT) openChannel(port);
  else if (port.name === PICKER_PORT) servePicker(port);
});
chrome.action.onClicked.addListener(({ windowId }) => openPanel(windowId));
chrome.notifications.onClicked.addListener((name) => {
  const conversation = name.startsWith(NEWS_PREFIX) ? name.slice(NEWS_PREFIX.length) : undefined;
  chrome.windows.getLastFocused(({ id = -1 }) => {
    // The user may be in another program.
    chrome.windows.update(id, { focused: true }).catch(ignore);
    openPanel(id, conversation ? { type: 'open', conversation } : undefined);
  });
});
chrome.windows.onFocusChanged.addListener(whenLoaded(seeWindow));
chrome.runtime.onInstalled.addListener(() =>
  chrome.contextMenus.removeAll(() =>
    chrome.contextMenus.create({ id: 'ask', title: text('askTabhand'), contexts: ['selection'] }),
  ),
);
chrome.contextMenus.onClicked.addListener(({ selectionText = '' }, tab) =>
  openPanel(tab?.windowId ?? -1, { type: 'prefill', text: `${selectionText.replace(/^/gm, '> ')}\n\n` }),
);
chrome.commands.onCommand.addListener((command, tab) => {
  if (command === 'pick') openPanel(tab?.windowId ?? -1, { type: 'pick' });
});
chrome.commands.onCommand.addListener(whenLoaded((command) => command === 'stop' && stopAll()));

chrome.runtime.onStartup.addListener(ignore);
chrome.alarms.onAlarm.addListener(whenLoaded(connect));

watchFocus();
watchDownloads();
watchNotifications();

let alarmMinutes: number | undefined;

/** Nothing else is sure to wake an ended worker. Chrome rounds the period up to 30 s in a store install. */
function keepAlarm(): void {
  const periodInMinutes = run.held.size > 0 ? 0.05 : 0.5;
  if (periodInMinutes !== alarmMinutes) void chrome.alarms.create('reconnect', { periodInMinutes });
  alarmMinutes = periodInMinutes;
}

void loaded.then(() => {
  onChange(refreshMarks);
  onChange(refreshPanels);
  onChange(keepAlarm);
  onChange(() => watchConversations(isInView));
  keepAlarm();
  void detachLeftovers();
  start({ message: receive, dropped });
});
