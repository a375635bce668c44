// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type Find = shared.Find;
export type Seek = shared.Seek;
export type Parting = 'closed' | 'left_to_user';
export type GroupColor = shared.GroupColor;
export type Peer = shared.Peer;
/**
 * What becomes of a DevTools command when the debugger comes off a tab and is put back.
 */
export type CommandKind = 'set_up' | 'reply' | 'repeatable' | 'input' | 'once';
export type Denial = 'version' | 'credential' | 'duplicate_id';
export type FindBy = shared.FindBy;
export type FromExtension =
  | {
      type: 'wake';
    }
  | {
      type: 'challenge';
      data: {
        browser: string;
        nonce: string;
      };
    }
  | {
      type: 'authenticate';
      data: {
        secret: string;
      };
    }
  | {
      type: 'hello';
      data: BrowserHello;
    }
  | {
      type: 'pong';
    }
  | {
      type: 'chunk';
      data: Chunk;
    }
  | {
      type: 'done';
      data: {
        id: number;
        result: unknown;
      };
    }
  | {
      type: 'failed';
      data: {
        id: number;
        message: string;
      };
    }
  | {
      type: 'cdp_event';
      data: {
        tab: number;
        child?: string | null;
        method: string;
        params: unknown;
      };
    }
  | {
      type: 'detached';
      data: {
        tab: number;
      };
    }
  | {
      type: 'tab_closed';
      data: {
        tab: number;
      };
    }
  | {
      type: 'popup';
      data: {
        tab: number;
        opener: number;
      };
    }
  | {
      type: 'download_started';
      data: {
        id: number;
        session: string;
        url: string;
        name: string;
      };
    }
  | {
      type: 'download_finished';
      data: {
        id: number;
        path: string;
      };
    }
  | {
      type: 'download_failed';
      data: {
        id: number;
        reason: string;
      };
    }
  | {
      type: 'stopped';
      data: {
        session: string;
        stopped: boolean;
      };
    }
  | {
      type: 'answer';
      data: {
        prompt: number;
        accepted: boolean;
      };
    }
  | {
      type: 'labelled';
      data: {
        label: string;
      };
    }
  | {
      type: 'channel_frame';
      data: {
        channel: number;
        frame: string;
      };
    }
  | {
      type: 'channel_closed';
      data: {
        channel: number;
      };
    };
export type ListPlace = shared.ListPlace;
export type Locator = shared.Locator;
export type PromptKind = 'borrow' | 'help';
export type RelayCall =
  | {
      method: 'debugger.attach';
      params: AttachDebugger;
    }
  | {
      method: 'debugger.detach';
      params: DetachDebugger;
    }
  | {
      method: 'debugger.pause';
      params: PauseDebugger;
    }
  | {
      method: 'debugger.resume';
      params: ResumeDebugger;
    }
  | {
      method: 'session.rest';
      params: RestSession;
    }
  | {
      method: 'tabs.query';
      params: QueryTabs;
    }
  | {
      method: 'tabs.glance';
      params: Glance;
    }
  | {
      method: 'tabs.limit';
      params: LimitTab;
    }
  | {
      method: 'tabs.open';
      params: OpenTab;
    }
  | {
      method: 'tabs.take';
      params: TakeTab;
    }
  | {
      method: 'tabs.release';
      params: ReleaseTab;
    }
  | {
      method: 'tabs.remove';
      params: RemoveTab;
    }
  | {
      method: 'tabs.show';
      params: ShowTab;
    }
  | {
      method: 'tabs.group';
      params: PutInGroup;
    }
  | {
      method: 'tabs.ungroup';
      params: TakeFromGroup;
    }
  | {
      method: 'tabs.move';
      params: PlaceTab;
    }
  | {
      method: 'windows.resize';
      params: ResizeWindow;
    }
  | {
      method: 'downloads.read';
      params: ReadDownload;
    }
  | {
      method: 'downloads.discard';
      params: DiscardDownload;
    }
  | {
      method: 'browser.label';
      params: SetLabel;
    }
  | {
      method: 'browser.site_access';
      params: HasSiteAccess;
    };
export type ToExtension =
  | {
      type: 'daemon_up';
    }
  | {
      type: 'daemon_down';
      data: {
        /**
         * Why it could not be started, after `wake`.
         */
        failure?: string | null;
      };
    }
  | {
      type: 'proof';
      data: {
        digests: string[];
      };
    }
  | {
      type: 'admitted';
      data: {
        token?: string | null;
      };
    }
  | {
      type: 'denied';
      data: {
        reason: Denial;
        daemon: Peer;
      };
    }
  | {
      type: 'welcome';
      data: {
        daemon: Peer;
      };
    }
  | {
      type: 'ping';
    }
  | {
      type: 'chunk';
      data: Chunk;
    }
  | {
      type: 'chunk_received';
    }
  | {
      type: 'cdp';
      data: {
        id: number;
        tab: number;
        child?: string | null;
        method: string;
        params: unknown;
        kind: CommandKind;
      };
    }
  | {
      type: 'call';
      data: {
        id: number;
        call: RelayCall;
      };
    }
  | {
      type: 'ask';
      data: Prompt;
    }
  | {
      type: 'withdraw';
      data: {
        prompt: number;
      };
    }
  | {
      type: 'channel_frame';
      data: {
        channel: number;
        frame: string;
      };
    }
  | {
      type: 'channel_closed';
      data: {
        channel: number;
      };
    };

export interface RelayMethods {
  'debugger.attach': {
    effect: 'control';
    params: AttachDebugger;
    result: null;
  };
  'debugger.detach': {
    effect: 'control';
    params: DetachDebugger;
    result: null;
  };
  'debugger.pause': {
    effect: 'control';
    params: PauseDebugger;
    result: null;
  };
  'debugger.resume': {
    effect: 'control';
    params: ResumeDebugger;
    result: null;
  };
  'session.rest': {
    effect: 'control';
    params: RestSession;
    result: null;
  };
  'tabs.query': {
    effect: 'passive_read';
    params: QueryTabs;
    result: ChromeTabInfo[];
  };
  'tabs.glance': {
    effect: 'passive_read';
    params: Glance;
    result: Glimpse[];
  };
  'tabs.limit': {
    effect: 'control';
    params: LimitTab;
    result: null;
  };
  'tabs.open': {
    effect: 'browser_mutation';
    params: OpenTab;
    result: number;
  };
  'tabs.take': {
    effect: 'browser_mutation';
    params: TakeTab;
    result: null;
  };
  'tabs.release': {
    effect: 'browser_mutation';
    params: ReleaseTab;
    result: Parting;
  };
  'tabs.remove': {
    effect: 'browser_mutation';
    params: RemoveTab;
    result: boolean;
  };
  'tabs.show': {
    effect: 'browser_mutation';
    params: ShowTab;
    result: null;
  };
  'tabs.group': {
    effect: 'browser_mutation';
    params: PutInGroup;
    result: null;
  };
  'tabs.ungroup': {
    effect: 'browser_mutation';
    params: TakeFromGroup;
    result: null;
  };
  'tabs.move': {
    effect: 'browser_mutation';
    params: PlaceTab;
    result: null;
  };
  'windows.resize': {
    effect: 'browser_mutation';
    params: ResizeWindow;
    result: boolean;
  };
  'downloads.read': {
    effect: 'passive_read';
    params: ReadDownload;
    result: string;
  };
  'downloads.discard': {
    effect: 'browser_mutation';
    params: DiscardDownload;
    result: null;
  };
  'browser.label': {
    effect: 'control';
    params: SetLabel;
    result: null;
  };
  'browser.site_access': {
    effect: 'passive_read';
    params: HasSiteAccess;
    result: boolean;
  };
}
export interface AttachDebugger {
  tab: number;
  limits?: SiteLimits | null;
}
/**
 * The pages and frames that a tab may load, whether or not it has the debugger.
 */
export interface SiteLimits {
  blocked: SitePattern[];
  /**
   * Absent allows any site.
   */
  allowed?: SitePattern[] | null;
  /**
   * A narrower list for pages, which does not hold while the tab is left to the user.
   */
  granted?: SitePattern[] | null;
  /**
   * Any other request goes to this address, followed by its own.
   */
  dead_end: string;
}
/**
 * An address matches if its host is `domain` or below it, and `regex` matches too.
 */
export interface SitePattern {
  domain: string;
  regex: string;
}
export interface DetachDebugger {
  tab: number;
}
/**
 * Take the debugger and the probe out of a tab. Its commands wait for `debugger.resume`.
 */
export interface PauseDebugger {
  tab: number;
}
export interface ResumeDebugger {
  tab: number;
}
/**
 * Dissolve the session's groups, and take the debugger off these tabs, until its next command.
 */
export interface RestSession {
  session: string;
  tabs: number[];
}
export interface QueryTabs {}
export interface ChromeTabInfo {
  id: number;
  window: number;
  index: number;
  url: string;
  title: string;
  /**
   * The title of its group.
   */
  group?: string | null;
  /**
   * It is the front tab of its window.
   */
  active: boolean;
  /**
   * It is discarded or frozen, so attaching to it would hang.
   */
  asleep: boolean;
  /**
   * The user has offered it to agents in the panel.
   */
  offered: boolean;
  pinned?: boolean;
  /**
   * It is playing sound.
   */
  audible?: boolean;
  /**
   * Since it was last in front.
   */
  idle_minutes?: number | null;
}
/**
 * Read each frame of a tab with no debugger.
 */
export interface Glance {
  tab: number;
  text: boolean;
  find?: Find | null;
  seek?: Seek | null;
}
/**
 * One frame's answer to a glance.
 */
export interface Glimpse {
  lines: string[];
  shows_target: boolean;
}
/**
 * The tab's later commands wait until the limits hold.
 */
export interface LimitTab {
  tab: number;
  limits?: SiteLimits | null;
}
/**
 * Open a blank background tab in the session's group.
 */
export interface OpenTab {
  session: string;
  own_window: boolean;
}
/**
 * Put one of the user's tabs in the session's group, and remember where it was.
 */
export interface TakeTab {
  session: string;
  tab: number;
}
/**
 * Close a tab, unless it is borrowed, or the user has typed or clicked in it or is looking at it.
 */
export interface ReleaseTab {
  tab: number;
  /**
   * The user's looking at it does not keep it open.
   */
  even_in_front: boolean;
}
/**
 * Close one of the user's tabs. False if its page asked the user to stay.
 */
export interface RemoveTab {
  tab: number;
}
/**
 * Bring a tab and its window to the front.
 */
export interface ShowTab {
  tab: number;
}
/**
 * Add tabs to the user's group of this title, which is made if need be.
 */
export interface PutInGroup {
  tabs: number[];
  title: string;
  color?: GroupColor | null;
}
export interface TakeFromGroup {
  tabs: number[];
}
export interface PlaceTab {
  tab: number;
  index: number;
  window?: number | null;
}
/**
 * Resize a tab's window. False if that window also holds tabs that are not its session's.
 */
export interface ResizeWindow {
  tab: number;
  width: number;
  height: number;
}
/**
 * Read a piece of a session's finished download, as base64. It is empty at the end.
 */
export interface ReadDownload {
  id: number;
  offset: number;
}
/**
 * Delete a session's download from the browser's disk.
 */
export interface DiscardDownload {
  id: number;
}
export interface SetLabel {
  label: string;
}
/**
 * Whether the user lets the extension use every site.
 */
export interface HasSiteAccess {}
export interface BrowserHello {
  extension: Peer;
  /**
   * Stays the same for one profile.
   */
  id: string;
  /**
   * Changes when the browser or the extension restarts, but not when only the worker does.
   */
  run: string;
  label: string;
  /**
   * Such as `Chromium 140`.
   */
  product: string;
  /**
   * It was installed from a store, and not loaded from a folder.
   */
  from_store?: boolean;
  /**
   * The tabs that the extension believes sessions to hold.
   */
  held: HeldTab[];
  /**
   * The sessions that the user has stopped.
   */
  stopped: string[];
}
export interface HeldTab {
  tab: number;
  /**
   * The tab that opened it, if it is a popup.
   */
  opener?: number | null;
}
/**
 * A piece of one message's JSON text.
 */
export interface Chunk {
  text: string;
  last: boolean;
}
/**
 * A question to the user, shown until it is answered or withdrawn.
 */
export interface Prompt {
  id: number;
  kind: PromptKind;
  session: string;
  tab: number;
  /**
   * The agent's own words.
   */
  message?: string | null;
}
