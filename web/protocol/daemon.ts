// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type Peer = shared.Peer;
export type Role = 'owner' | 'mcp';
export type Compatibility = ('same' | 'reject') | 'skew';

export interface DaemonMethods {
  'daemon.hello': {
    effect: 'passive_read';
    params: Hello;
    result: Welcome;
  };
  'daemon.status': {
    effect: 'passive_read';
    params: GetStatus;
    result: Status;
  };
  'daemon.subscribe': {
    effect: 'passive_read';
    params: Subscribe;
    result: null;
  };
  'daemon.cancel': {
    effect: 'control';
    params: CancelRequest;
    result: null;
  };
  'daemon.stop': {
    effect: 'control';
    params: StopDaemon;
    result: null;
  };
}
/**
 * The first request of every connection. Later ones may be sent before it is answered.
 */
export interface Hello {
  client: Peer;
  role?: Role;
  /**
   * A conversation's token, which fixes the session and tools whatever the role.
   */
  token?: string | null;
}
export interface Welcome {
  daemon: Peer;
  /**
   * After `reject`, only `daemon.status` and `daemon.stop` are served.
   */
  compatibility: Compatibility;
  pid: number;
  /**
   * The tool methods that this connection may call. Absent when it may call all.
   */
  tools?: string[] | null;
}
/**
 * Describe the daemon and its sessions.
 */
export interface GetStatus {}
export interface Status {
  /**
   * Null when none is running.
   */
  daemon?: DaemonInfo | null;
  sessions: SessionInfo[];
}
/**
 * Also the content of the discovery file, `daemon.json`.
 */
export interface DaemonInfo {
  pid: number;
  version: string;
  socket: string;
  /**
   * RFC 3339.
   */
  started: string;
}
export interface SessionInfo {
  name: string;
  /**
   * `launch`, `user`, a browser's label or id, or a `ws://` address without its query.
   */
  browser: string;
  /**
   * A call is running.
   */
  busy: boolean;
  /**
   * The user pressed Stop, and has not allowed it again.
   */
  stopped: boolean;
}
/**
 * Send this connection the events of the whole daemon from now on.
 */
export interface Subscribe {}
/**
 * Cancel a request of this connection. It is still answered, with an error.
 */
export interface CancelRequest {
  id: number;
}
/**
 * Close every session and exit.
 */
export interface StopDaemon {
  /**
   * Refuse if a session is open or work is running.
   */
  if_idle?: boolean;
}
