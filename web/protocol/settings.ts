// Generated from crates/protocol by `cargo xtask generate`. Do not edit.

/**
 * Whether calls inside the tool scope are approved automatically. It never widens the scope.
 */
export type Permission = 'full' | 'ask' | 'ask_new_sites';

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
   * Archived conversations are deleted after this long. Starred ones stay.
   */
  keep_archived_days?: number;
}
/**
 * An absent option keeps its earlier value, and an empty text returns it to its default.
 */
export interface ChatOptions {
  /**
   * builtin, or the id of an agent CLI.
   */
  agent?: string | null;
  /**
   * The built-in agent's provider, or a saved instance of one.
   */
  provider?: string | null;
  base_url?: string | null;
  model?: string | null;
  /**
   * The tools that the agent may use. Absent means the default set.
   */
  tools?: string[] | null;
  /**
   * Reasoning effort, in the model's own words, such as low or high.
   */
  effort?: string | null;
  /**
   * Codex's service tier.
   */
  service_tier?: string | null;
  permission?: Permission | null;
  /**
   * The only sites that it may visit: hosts, with a port or `*.` if need be. Empty or `*` means any.
   */
  sites?: string[] | null;
  /**
   * Folders that it may upload from and save into, beside its own. Absolute paths.
   */
  folders?: string[] | null;
  /**
   * Offer raw keyboard input, for canvas editors. If absent, only when `tools` names `keyboard`.
   */
  allow_keyboard?: boolean | null;
  /**
   * Offer `eval`. If absent, only when `tools` names it.
   */
  allow_eval?: boolean | null;
  /**
   * Let the agent read and change the skill library. If absent, only when `tools` names `skill`.
   */
  allow_skills?: boolean | null;
  /**
   * Let the agent make, change and start schedules. If absent, only when `tools` names `schedule`.
   */
  allow_schedules?: boolean | null;
  /**
   * The most tool calls that one reply may make. A batch counts as one.
   */
  max_steps?: number | null;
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
  keep_archived_days?: number | null;
}
