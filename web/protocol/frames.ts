// Generated from crates/protocol by `cargo xtask generate`. Do not edit.

export type ErrorCode =
  | (
      | 'usage'
      | 'bad_frame'
      | 'frame_too_large'
      | 'unknown_method'
      | 'invalid_params'
      | 'invalid_url'
      | 'invalid_selector'
      | 'version_mismatch'
      | 'daemon_unavailable'
      | 'browser_not_found'
      | 'browser_unavailable'
      | 'ambiguous_browser'
      | 'no_agent'
      | 'model_auth'
      | 'model_unreachable'
      | 'no_page'
      | 'page_gone'
      | 'page_blocked'
      | 'navigation_failed'
      | 'target_not_found'
      | 'ambiguous_target'
      | 'stale_ref'
      | 'not_actionable'
      | 'covered'
      | 'input_not_delivered'
      | 'value_rejected'
      | 'no_such_option'
      | 'submit_blocked'
      | 'dialog_open'
      | 'no_dialog'
      | 'script_failed'
      | 'download_failed'
      | 'file_error'
      | 'check_failed'
      | 'limit_exceeded'
      | 'forbidden'
      | 'site_blocked'
      | 'tab_not_owned'
      | 'declined'
      | 'stopped_by_user'
      | 'cancelled'
      | 'not_found'
      | 'conflict'
      | 'unsupported'
      | 'model_failed'
      | 'agent_failed'
      | 'storage'
      | 'internal'
      | 'timeout'
      | 'page_unresponsive'
      | 'outcome_unknown'
    )
  | 'other';
export type Event =
  | {
      type: 'heartbeat';
    }
  | {
      type: 'shutting_down';
    }
  | {
      type: 'user_interrupt';
      data: {
        session: string;
      };
    }
  | {
      type: 'user_resumed';
      data: {
        session: string;
      };
    }
  | {
      type: 'session_opened';
      data: {
        session: string;
      };
    }
  | {
      type: 'session_closed';
      data: {
        session: string;
      };
    }
  | {
      type: 'browser_connected';
      data: {
        id: string;
        label: string;
      };
    }
  | {
      type: 'browser_disconnected';
      data: {
        id: string;
        label: string;
      };
    };
export type Frame = Request | Response | EventFrame;
export type Response =
  | {
      id: number;
      result: unknown;
    }
  | {
      /**
       * Null when the request was too broken to have one.
       */
      id?: number | null;
      error: Error;
    };

export interface FramesMethods {}
/**
 * The client's surroundings. The daemon's own are an accident of who started it.
 */
export interface Caller {
  /**
   * Where relative paths start.
   */
  cwd?: string | null;
  /**
   * `PATH`, `TABHAND_*` and the display; for a task, the whole environment. Never stored.
   */
  env?: {
    [k: string]: string;
  };
}
export interface Context {
  session?: SessionSpec;
  /**
   * How long a tool call may take, its wait in the queue included.
   */
  timeout_ms?: number | null;
  caller?: Caller;
}
/**
 * The session to use, and how to make it if it does not exist. A live session refuses a spec that contradicts it.
 */
export interface SessionSpec {
  name?: string;
  /**
   * `launch`, `user`, a browser's label or id, or a `ws://` address.
   */
  browser?: string | null;
  /**
   * Show the launched browser.
   */
  headed?: boolean;
  /**
   * The launched browser's profile, which keeps logins.
   */
  profile?: string | null;
  /**
   * Work in a window of its own in the user's browser.
   */
  window?: boolean;
}
/**
 * A failure as every client sees it. `message` may quote a page; `hint` never does.
 */
export interface Error {
  code: ErrorCode;
  message: string;
  /**
   * What to do next.
   */
  hint: string;
}
export interface EventFrame {
  event: Event;
  /**
   * The request that is streaming it. Absent for news of the whole daemon.
   */
  request?: number | null;
}
export interface Request {
  id: number;
  method: string;
  params?: unknown;
  context?: Context;
}
