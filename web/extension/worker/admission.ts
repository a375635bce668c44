// The last look at each of the engine's commands, just before it reaches the tab.
import { isWork, noteBinding, noteCommand } from './at-work';
import type { Command } from './attachment';
import { guardPress } from './focus';
import { noteWork } from './groups';
import { isOurPage, OUR_PAGE } from './our-pages';
import { isSiteAccessWithheld } from './site-access';
import { run } from './store';

const WITHHELD =
  "the extension’s access to sites is withheld. In chrome://extensions, open Tabhand's details and set Site access to On all sites.";

/** Why it is refused, or else what to call when it is over. */
export function admit({ tab, method, params, kind }: Command): string | (() => void) {
  const { url = 'https:', type, name } = (params ?? {}) as { url?: string; type?: string; name?: string };
  const session = run.held.get(tab)?.session;
  // Input that was on its way when the user pressed Stop.
  if (run.stopped.has(session ?? '') && method.startsWith('Input.')) return 'the user pressed Stop';
  if (method === 'Page.navigate' && isOurPage(url)) return OUR_PAGE;
  if (isSiteAccessWithheld() && /^Page\.(navigate|reload)/.test(method) && /^https?:/.test(url)) return WITHHELD;
  if (method === 'Input.dispatchMouseEvent' && type === 'mousePressed') guardPress(tab);
  if (method.endsWith('Binding')) noteBinding(tab, name, method === 'Runtime.addBinding');
  if (session === undefined || kind === 'reply' || !isWork(method)) return () => undefined;
  noteWork(session);
  return noteCommand(tab, method);
}
