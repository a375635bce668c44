// What the panel and the worker say to each other.
import type { Prompt } from '../../protocol/relay';

/** Carries `ToPanel` and `FromPanel`. */
export const PANEL_PORT = 'panel';

/** Carries frames of the daemon's ordinary protocol as JSON texts, starting with `daemon.hello`. */
export const DAEMON_PORT = 'daemon';

export type LinkStatus =
  | { kind: 'connecting' }
  | { kind: 'connected'; daemon: string }
  | { kind: 'no_host'; failure?: string }
  | { kind: 'daemon_down'; failure: string | null }
  | { kind: 'incompatible'; daemon: string }
  | { kind: 'unreachable' }
  | { kind: 'revoked' };

export type PairingFailure = 'malformed' | 'insecure' | 'unreachable' | 'refused';

export interface TabView {
  id: number;
  title: string;
  url: string;
}

export interface SessionView {
  name: string;
  stopped: boolean;
  tabs: (TabView & { borrowed: boolean })[];
}

export interface PanelState {
  status: LinkStatus;
  /** This browser's id. */
  browser: string;
  label: string;
  /** The daemon's address, when this browser is paired. */
  pairedWith: string | null;
  sessions: SessionView[];
  prompts: (Prompt & { page: TabView })[];
  offered: TabView[];
  /** Conversations with news that the user has not looked at. */
  unseen: string[];
}

export interface Showing {
  window: number;
  /** The panel has that window to itself. */
  alone: boolean;
  conversation: string | null;
}

/** What the worker may ask a panel to show. */
export type Intent = { type: 'open'; conversation: string } | { type: 'prefill'; text: string } | { type: 'pick' };

export type ToPanel =
  | { type: 'state'; state: PanelState }
  | { type: 'paired'; failure: PairingFailure | null }
  | { type: 'intent'; intent: Intent };

export type FromPanel =
  | { type: 'stop'; session: string; stopped: boolean }
  | { type: 'answer'; prompt: number; accepted: boolean }
  | { type: 'offer'; tab: number; offered: boolean }
  | { type: 'show'; tab: number }
  | { type: 'label'; label: string }
  | { type: 'pair'; link: string }
  | { type: 'unpair' }
  | ({ type: 'showing' } & Showing)
  | { type: 'wake' };
