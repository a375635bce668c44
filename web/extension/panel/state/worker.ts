// The panel's port to the worker. It holds no state of its own, and reconnects when Chrome ends the worker.
import {
  type FromPanel,
  type Intent,
  PANEL_PORT,
  type PairingFailure,
  type PanelState,
  type ToPanel,
} from '../../shared/panel-port';
import { prefill } from './drafts';
import { Store, useStore } from './store';
import { openConversation, show, view, visibleConversation } from './view';

export const workerState = new Store<PanelState | undefined>(undefined);
/** Counts the presses of the picker's shortcut. */
export const pickRequests = new Store(0);
let onPaired: ((failure: PairingFailure | null) => void) | undefined;
let port = connect();

// Opening the panel is the user's action, so it may start the daemon.
tell({ type: 'wake' });
view.subscribe(reportShowing);
document.addEventListener('visibilitychange', reportShowing);

function connect(): chrome.runtime.Port {
  const opened = chrome.runtime.connect({ name: PANEL_PORT });
  opened.onMessage.addListener((message: ToPanel) => {
    if (message.type === 'paired') onPaired?.(message.failure);
    else if (message.type === 'intent') follow(message.intent);
    else workerState.set(message.state);
  });
  opened.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    onPaired?.('unreachable');
    port = connect();
  });
  void reportShowing();
  return opened;
}

function follow(intent: Intent): void {
  switch (intent.type) {
    case 'open':
      openConversation(intent.conversation);
      break;
    case 'pick':
      show('chat');
      pickRequests.set(pickRequests.get() + 1);
      break;
    case 'prefill':
      show('chat');
      prefill(view.get().conversation, intent.text);
      break;
  }
}

async function reportShowing(): Promise<void> {
  const { id = chrome.windows.WINDOW_ID_NONE, type } = await chrome.windows.getCurrent();
  tell({ type: 'showing', window: id, alone: type !== 'normal', conversation: visibleConversation() });
}

export function usePanelState(): PanelState | undefined {
  return useStore(workerState);
}

export function tell(message: FromPanel): void {
  port.postMessage(message);
}

export function pair(link: string): Promise<PairingFailure | null> {
  tell({ type: 'pair', link });
  return new Promise((resolve) => {
    onPaired = resolve;
  });
}
