// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type ChatOptions = shared.ChatOptions;
export type Permission = shared.Permission;

export interface SettingsMethods {
  'settings.get': {
    effect: 'passive_read';
    params: GetSettings;
    result: Settings;
  };
  'settings.update': {
    effect: 'control';
    params: UpdateSettings;
    result: Settings;
  };
  'settings.unset': {
    effect: 'control';
    params: UnsetSetting;
    result: null;
  };
  'settings.log': {
    effect: 'passive_read';
    params: ReadLog;
    result: string;
  };
}
/**
 * Read the settings.
 */
export interface GetSettings {}
export interface Settings {
  /**
   * The options of a new conversation.
   */
  defaults?: ChatOptions;
  /**
   * Past this, the least recently used conversations are archived. Starred ones stay.
   */
  storage_budget_mb?: number;
  /**
   * Whether archived conversations are ever deleted. Starred ones stay.
   */
  delete_archived?: boolean;
  /**
   * With `delete_archived`, they are deleted after this long.
   */
  keep_archived_days?: number;
  /**
   * How long a step may take, if the config file says.
   */
  step_seconds?: number | null;
}
/**
 * Change the settings named, and keep the rest.
 */
export interface UpdateSettings {
  defaults?: ChatOptions;
  /**
   * Forget the saved defaults first.
   */
  reset_defaults?: boolean;
  storage_budget_mb?: number | null;
  /**
   * Giving it turns `delete_archived` on, unless that is given too.
   */
  keep_archived_days?: number | null;
  delete_archived?: boolean | null;
  /**
   * The config file's `timeout`.
   */
  step_seconds?: number | null;
}
/**
 * Remove a key from the config file, even while that file has a fault.
 */
export interface UnsetSetting {
  key: string;
}
/**
 * Read the end of the daemon's log.
 */
export interface ReadLog {}
