// Lends a panel the debugger while the user picks elements, and leaves the tab as it was however that ends.
import type { FromLender, ToLender } from '../shared/picker';
import { delay, ignore, messageOf } from './async';
import { attach, attachmentOf, bringBack, detach, lend, recall } from './debugger';
import { loaded, run } from './store';

/** A stuck page cannot remove the picker, and must not hold up an agent. */
const STOP_WAIT_MS = 1000;

export function servePicker(port: chrome.runtime.Port): void {
  let tab: number | undefined;
  let [picker, attachedHere, open] = [undefined as string | undefined, false, true];
  let ending: Promise<void> | undefined;
  let borrowing = Promise.resolve();
  const tell = (message: FromLender) => open && port.postMessage(message);

  const giveBack = async (tabId: number) => {
    const call = { objectId: picker, functionDeclaration: 'function () { this.stop() }' };
    const stopping = picker && chrome.debugger.sendCommand({ tabId }, 'Runtime.callFunctionOn', call).catch(ignore);
    await Promise.race([stopping, delay(STOP_WAIT_MS)]);
    lend(tabId, undefined);
    if (attachedHere) await detach(tabId);
  };

  const end = async () => {
    if (tab !== undefined) ending ??= giveBack(tab);
    await ending;
  };

  const borrow = async (tabId: number) => {
    await recall(tabId);
    // A tab has one attachment for the whole extension, so an agent's is shared.
    await bringBack(tabId);
    attachedHere = !attachmentOf(tabId);
    try {
      if (attachedHere) await attach({ tab: tabId, limits: run.held.get(tabId)?.limits });
    } catch (error) {
      await detach(tabId);
      return void tell({ type: 'refused', message: messageOf(error) });
    }
    tab = tabId;
    lend(tabId, () => {
      tell({ type: 'needed' });
      return end();
    });
    tell({ type: 'lent' });
  };

  port.onMessage.addListener((message: ToLender) => {
    if (message.type === 'started') picker = message.picker;
    else borrowing = loaded.then(() => borrow(message.tab));
  });
  port.onDisconnect.addListener(() => {
    open = false;
    void borrowing.then(end);
  });
}
