// Answers the daemon's calls.
import type { RelayCall, RelayMethods } from '../../protocol/relay';
import { messageOf, whenEditable } from './async';
import { attach, attachmentOf, detach, endPause, pause, rest } from './debugger';
import { discardDownload, readDownload } from './downloads';
import { ungroup } from './groups';
import { openTab, releaseTab, resizeWindow, takeTab } from './held-tabs';
import type { Link } from './link';
import { setLabel } from './panel';
import { glance } from './scripts';
import { hasSiteAccess } from './site-access';
import { setLimits } from './site-rules';
import { nonEmpty, placeTab, putInGroup, queryTabs, removeTab, showTab } from './user-tabs';

type Name = keyof RelayMethods;
type Answer<N extends Name> = RelayMethods[N]['result'] extends null ? unknown : RelayMethods[N]['result'];
type Handlers = { [N in Name]: (params: RelayMethods[N]['params']) => Promise<Answer<N>> };

const handlers: Handlers = {
  'debugger.attach': attach,
  'debugger.detach': ({ tab }) => detach(tab),
  'debugger.pause': ({ tab }) => pause(tab),
  'debugger.resume': async ({ tab }) => endPause(tab),
  'session.rest': ({ session, tabs }) => Promise.all([ungroup(session), ...tabs.map(rest)]).then(() => null),
  'tabs.limit': ({ tab, limits }) => {
    const setting = setLimits(tab, limits ?? undefined);
    return attachmentOf(tab)?.after(setting) ?? setting;
  },
  'tabs.glance': glance,
  'tabs.query': queryTabs,
  'tabs.open': openTab,
  'tabs.take': takeTab,
  'tabs.release': releaseTab,
  'tabs.remove': ({ tab }) => removeTab(tab),
  'tabs.show': ({ tab }) => showTab(tab),
  'tabs.group': putInGroup,
  'tabs.ungroup': ({ tabs }) => whenEditable(() => chrome.tabs.ungroup(nonEmpty(tabs))),
  'tabs.move': placeTab,
  'windows.resize': resizeWindow,
  'downloads.read': readDownload,
  'downloads.discard': ({ id }) => discardDownload(id),
  'browser.site_access': hasSiteAccess,
  'browser.label': ({ label }) => setLabel(label),
};

function dispatch<N extends Name>(method: N, params: RelayMethods[N]['params']): Promise<unknown> {
  if (!Object.hasOwn(handlers, method)) throw new Error(`this version of the extension has no ${method}`);
  return handlers[method](params);
}

export async function answerCall(id: number, { method, params }: RelayCall, link: Link): Promise<void> {
  try {
    link.send({ type: 'done', data: { id, result: (await dispatch(method, params)) ?? null } });
  } catch (error) {
    link.send({ type: 'failed', data: { id, message: messageOf(error) } });
  }
}
