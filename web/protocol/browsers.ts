// Generated from crates/protocol by `cargo xtask generate`. Do not edit.

export type BrowserKind = 'user' | 'launched' | 'cdp';

export interface BrowsersMethods {
  'browsers.list': {
    effect: 'passive_read';
    params: ListBrowsers;
    result: BrowserList;
  };
  'browsers.label': {
    effect: 'control';
    params: LabelBrowser;
    result: BrowserInfo;
  };
  'browsers.ping': {
    effect: 'passive_read';
    params: PingBrowser;
    result: RoundTrip;
  };
  'pair.start': {
    effect: 'control';
    params: StartPairing;
    result: PairingLink;
  };
  'pair.list': {
    effect: 'passive_read';
    params: ListDevices;
    result: DeviceList;
  };
  'pair.revoke': {
    effect: 'control';
    params: RevokeDevice;
    result: Device;
  };
}
/**
 * List the connected browsers.
 */
export interface ListBrowsers {}
export interface BrowserList {
  browsers: BrowserInfo[];
  /**
   * Extensions that tried to connect and were turned away, and why.
   */
  problems: string[];
}
export interface BrowserInfo {
  id: string;
  label: string;
  kind: BrowserKind;
  /**
   * For the user's browsers.
   */
  extension?: ExtensionInfo | null;
}
export interface ExtensionInfo {
  version: string;
  /**
   * The browser's name and version.
   */
  product: string;
  /**
   * It is connected by WebSocket, not through the native host.
   */
  paired: boolean;
}
/**
 * Rename one of the user's browsers.
 */
export interface LabelBrowser {
  /**
   * Its id or present label, or `user` when there is only one.
   */
  browser: string;
  label: string;
}
/**
 * Make a round trip to the extension in one of the user's browsers.
 */
export interface PingBrowser {
  browser: string;
}
export interface RoundTrip {
  ms: number;
  /**
   * The user lets the extension use every site, without which it opens none.
   */
  site_access: boolean;
}
/**
 * Listen on loopback, and make a one-use link for the extension.
 */
export interface StartPairing {
  /**
   * The port to listen on. By default the one used before, or else a free one.
   */
  port?: number | null;
  /**
   * The address at which the browser reaches that port, through a tunnel or a TLS proxy.
   */
  url?: string | null;
}
export interface PairingLink {
  link: string;
  port: number;
  expires_in_seconds: number;
}
/**
 * List the paired browsers.
 */
export interface ListDevices {}
export interface DeviceList {
  devices: Device[];
  /**
   * The loopback port, while one is open.
   */
  port?: number | null;
}
export interface Device {
  /**
   * The browser's id.
   */
  id: string;
  /**
   * RFC 3339.
   */
  paired: string;
  /**
   * Its label, while it is connected.
   */
  label?: string | null;
}
/**
 * Disconnect a paired browser, and refuse its token from now on.
 */
export interface RevokeDevice {
  id: string;
}
