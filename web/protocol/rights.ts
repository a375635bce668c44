// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type KeyPlace = shared.KeyPlace;
/**
 * Never shown by `Debug`, and never sent back by the daemon.
 */
export type SecretValue = string;

export interface RightsMethods {
  'site.list': {
    effect: 'passive_read';
    params: ListSites;
    result: SiteLists;
  };
  'site.block': {
    effect: 'control';
    params: BlockSite;
    result: SiteLists;
  };
  'site.unblock': {
    effect: 'control';
    params: UnblockSite;
    result: SiteLists;
  };
  'site.grant': {
    effect: 'control';
    params: GrantSite;
    result: SiteLists;
  };
  'site.revoke': {
    effect: 'control';
    params: RevokeSite;
    result: SiteLists;
  };
  'secret.list': {
    effect: 'passive_read';
    params: ListSecrets;
    result: SecretList;
  };
  'secret.set': {
    effect: 'control';
    params: SetSecret;
    result: SecretInfo;
  };
  'secret.remove': {
    effect: 'control';
    params: RemoveSecret;
    result: SecretInfo;
  };
}
/**
 * List the blocked and the granted sites.
 */
export interface ListSites {}
export interface SiteLists {
  blocked: ListedSite[];
  granted: ListedSite[];
}
export interface ListedSite {
  site: string;
  /**
   * Milliseconds since the Unix epoch.
   */
  added_at: number;
}
/**
 * Keep every session off a site and its subdomains, from now on and whatever else allows it. A page's address names its site.
 */
export interface BlockSite {
  site: string;
}
/**
 * Take a site off the block list.
 */
export interface UnblockSite {
  site: string;
}
/**
 * Let every conversation use a site without asking.
 */
export interface GrantSite {
  site: string;
}
/**
 * Ask about a site again.
 */
export interface RevokeSite {
  site: string;
}
/**
 * List the secrets, without their values.
 */
export interface ListSecrets {}
export interface SecretList {
  secrets: SecretInfo[];
}
export interface SecretInfo {
  name: string;
  sites: string[];
  place: KeyPlace;
  any_field?: boolean;
}
/**
 * Store a value that agents type as `{{secret:NAME}}`. It replaces one of that name.
 */
export interface SetSecret {
  /**
   * 1 to 64 letters, digits, `_`, `-` and `.`.
   */
  name: string;
  /**
   * The only sites whose frames it is typed into. At least one.
   */
  sites: string[];
  /**
   * One line of 4 to 2,000 characters.
   */
  value: SecretValue;
  /**
   * Also allow fields that are neither sensitive nor part of a sign-in form.
   */
  any_field?: boolean;
}
/**
 * Forget a secret.
 */
export interface RemoveSecret {
  name: string;
}
