// The panel's port to the worker. It holds no state of its own, and reconnects when Chrome ends the worker.
import { useSyncExternalStore } from 'react';
import { type FromPanel, PANEL_PORT, type PairingFailure, type PanelState, type ToPanel } from '../shared/panel-port';

const listeners = new Set<() => void>();
let state: PanelState | undefined;
let onPaired: ((failure: PairingFailure | null) => void) | undefined;
let port = connect();

// Opening the panel is the user's action, so it may start the daemon.
tell({ type: 'wake' });

function connect(): chrome.runtime.Port {
  const opened = chrome.runtime.connect({ name: PANEL_PORT });
  opened.onMessage.addListener((message: ToPanel) => {
    if (message.type === 'paired') return onPaired?.(message.failure);
    state = message.state;
    for (const listener of listeners) listener();
  });
  opened.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    onPaired?.('unreachable');
    port = connect();
  });
  return opened;
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function usePanelState(): PanelState | undefined {
  return useSyncExternalStore(subscribe, () => state);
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
