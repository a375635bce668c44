// The service worker. Chrome wakes it only for listeners that are added in its first turn, so all are added here.
import type { ToExtension } from '../../protocol/relay';
import { DAEMON_PORT, PANEL_PORT } from '../shared/panel-port';
import { PICKER_PORT } from '../shared/picker';
import { text } from '../shared/text';
import { ignore } from './async';
import { answerCall } from './calls';
import { closeAllChannels, closeChannel, deliverFrame, openChannel } from './channels';
import { connect, linkStatus, start } from './connection';
import { attachmentOf, detachAll, detachLeftovers, giveUp, noteDetached, relay } from './debugger';
import { expectDownload, expectNoDownload, watchDownloads } from './downloads';
import { guardClosedDialog, noteLeaveDialog, watchFocus } from './focus';
import { dissolveIfRestored, ungroupIdle } from './groups';
import { adoptPopup, forgetTab, releaseAll } from './held-tabs';
import type { Link } from './link';
import { markTab, refreshMarks } from './marks';
import { NEWS_PREFIX, watchConversations } from './news';
import { isOurPage } from './our-pages';
import { isInView, openPanel, refreshPanels, seeWindow, servePanel } from './panel';
import { servePicker } from './picker';
import { ask, watchNotifications, withdraw, withdrawAll } from './prompts';
import { refreshSiteAccess, watchSiteAccess } from './site-access';
import { adjustSound } from './sound';
import { stopAll } from './stop';
import { loaded, onChange, run, saveRun } from './store';
import { hearInput, listenIfInFront, markUsed } from './user-input';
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
}

/** A link that is down for this long is not about to come back. */
const ABANDONED_AFTER_MS = 30_000;
let lastLinked = Date.now();
let lastStatus: string | undefined;

/** No session outlives its daemon. Where the link alone is down, only the tabs that the user works in are let go. */
function releaseAbandoned(): void {
  const { kind } = linkStatus();
  const isNews = kind !== lastStatus;
  if (kind === 'connected' || lastStatus === 'connected') lastLinked = Date.now();
  lastStatus = kind;
  if (isNews && (kind === 'daemon_down' || kind === 'revoked')) releaseAll();
  else if (Date.now() - lastLinked > ABANDONED_AFTER_MS) releaseAll(({ from, used }) => Boolean(from || used));
}

/** Delays a listener until the saved state is there. */
function whenLoaded<Arguments extends unknown[]>(listener: (...args: Arguments) => unknown) {
  return (...args: Arguments) => void loaded.then(() => listener(...args));
}

chrome.debugger.onEvent.addListener(({ tabId: tab, sessionId: child }, method, params = {}) => {
  if (tab === undefined) return;
  attachmentOf(tab)?.hear(child, method, params as Record<string, unknown>);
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
    if (reason !== 'canceled_by_user') return noteDetached(tab);
    // The user dismissed the debugging bar, which is one bar for all tabs.
    stopAll();
    return giveUp(tab);
  }),
);

chrome.webNavigation.onCreatedNavigationTarget.addListener(
  whenLoaded(({ tabId, sourceTabId, url }) => adoptPopup(tabId, sourceTabId, url)),
);
chrome.webNavigation.onCommitted.addListener(
  whenLoaded(({ tabId, frameId, url, transitionQualifiers }) => {
    const held = run.held.get(tabId);
    if (held) void listenIfInFront(tabId);
    if (!held || frameId !== 0) return;
    if (isOurPage(url)) void giveUp(tabId);
    if (transitionQualifiers.includes('from_address_bar') && !transitionQualifiers.includes('forward_back'))
      markUsed(tabId);
    // Chrome clears a tab's badge when it navigates.
    markTab(tabId);
    if (held.opener !== undefined) expectNoDownload(held.session);
  }),
);
chrome.tabs.onActivated.addListener(
  whenLoaded(({ tabId }) => {
    void listenIfInFront(tabId);
    for (const tab of run.held.keys()) void adjustSound(tab);
  }),
);
chrome.runtime.onMessage.addListener(whenLoaded(hearInput));

chrome.tabs.onRemoved.addListener(whenLoaded(forgetTab));
chrome.tabs.onRemoved.addListener((_tab, { windowId }) => void closeIfEmpty(windowId).catch(ignore));
chrome.tabs.onReplaced.addListener(whenLoaded((_added, removed) => forgetTab(removed)));
chrome.tabs.onUpdated.addListener((_tab, { title, url }) => void ((title || url) && refreshPanels()));
chrome.tabGroups.onCreated.addListener(whenLoaded(dissolveIfRestored));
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
for (const chore of [connect, releaseAbandoned, ungroupIdle]) chrome.alarms.onAlarm.addListener(whenLoaded(chore));

watchFocus();
watchDownloads();
watchNotifications();
watchSiteAccess();

let alarmMinutes: number | undefined;

/** Nothing else is sure to wake an ended worker. Chrome rounds the period up to 30 s in a store install. */
function keepAlarm(): void {
  const periodInMinutes = run.held.size > 0 ? 0.05 : 0.5;
  if (periodInMinutes !== alarmMinutes) void chrome.alarms.create('reconnect', { periodInMinutes });
  alarmMinutes = periodInMinutes;
}

void Promise.all([loaded, refreshSiteAccess()]).then(() => {
  onChange(releaseAbandoned);
  onChange(refreshMarks);
  onChange(refreshPanels);
  onChange(keepAlarm);
  onChange(() => watchConversations(isInView));
  keepAlarm();
  void detachLeftovers();
  if (run.isNew) chrome.tabGroups.query({}, (groups) => groups.map(dissolveIfRestored));
  start({ message: receive, dropped });
});
