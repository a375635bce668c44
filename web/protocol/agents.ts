// Generated from crates/protocol by `cargo xtask generate`. Do not edit.

export type KeyPlace = 'keychain' | 'encrypted';
/**
 * Never shown by `Debug`, so that it cannot reach a log by accident.
 */
export type ApiKey = string;
export type ErrorCode =
  | (
      | 'usage'
      | 'bad_frame'
      | 'frame_too_large'
      | 'unknown_method'
      | 'invalid_params'
      | 'invalid_url'
      | 'invalid_selector'
      | 'missing_arguments'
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
      | 'invalid_skill'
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
/**
 * Whether calls inside the tool scope are approved automatically. It never widens the scope.
 */
export type Permission = 'full' | 'ask' | 'ask_new_sites';

export interface AgentsMethods {
  'provider.list': {
    effect: 'passive_read';
    params: ListProviders;
    result: ProviderList;
  };
  'provider.models': {
    effect: 'passive_read';
    params: ListModels;
    result: ModelList;
  };
  'provider.add': {
    effect: 'control';
    params: AddProvider;
    result: ProviderInfo;
  };
  'provider.remove': {
    effect: 'control';
    params: RemoveProvider;
    result: ProviderInfo;
  };
  'agents.list': {
    effect: 'passive_read';
    params: ListAgents;
    result: AgentList;
  };
  'agents.add': {
    effect: 'control';
    params: AddAgent;
    result: AgentInfo;
  };
  'agents.remove': {
    effect: 'control';
    params: RemoveAgent;
    result: null;
  };
  'agents.configure': {
    effect: 'control';
    params: ConfigureAgent;
    result: ConfigChange;
  };
  'agents.restore': {
    effect: 'control';
    params: RestoreAgent;
    result: ConfigChange;
  };
}
/**
 * List the saved providers, and the kinds that can be added.
 */
export interface ListProviders {}
export interface ProviderList {
  providers: ProviderInfo[];
  kinds: ProviderKind[];
}
export interface ProviderInfo {
  id: string;
  kind: string;
  /**
   * Absent for the kind's usual address.
   */
  base_url?: string | null;
  model?: string | null;
  /**
   * Where its key is kept. The key itself is never sent back.
   */
  key?: KeyPlace | null;
}
export interface ProviderKind {
  id: string;
  name: string;
  base_url?: string | null;
  needs_key: boolean;
  /**
   * The variable of the caller's environment that holds a key for it.
   */
  key_variable?: string | null;
}
/**
 * Ask a provider for its models. This also tests the key.
 */
export interface ListModels {
  id: string;
}
export interface ModelList {
  models: ModelInfo[];
}
/**
 * Being listed does not mean that it works.
 */
export interface ModelInfo {
  id: string;
  name?: string | null;
  is_default: boolean;
  takes_images?: boolean | null;
  efforts: string[];
}
/**
 * Save a provider, or replace what was saved under this id.
 */
export interface AddProvider {
  id: string;
  /**
   * Which provider it is, when `id` is a name of the user's own.
   */
  kind?: string | null;
  base_url?: string | null;
  /**
   * The model to use when a conversation names none.
   */
  model?: string | null;
  key?: ApiKey | null;
}
/**
 * Forget a provider and its key.
 */
export interface RemoveProvider {
  id: string;
}
/**
 * Report which agents are installed, supported and logged in, and their models.
 */
export interface ListAgents {
  /**
   * Only this one.
   */
  id?: string | null;
  /**
   * Ask the agents again instead of using their last answers.
   */
  reload?: boolean;
}
export interface AgentList {
  agents: AgentInfo[];
  /**
   * What a new conversation uses unless it says otherwise.
   */
  defaults: ChatOptions;
}
export interface AgentInfo {
  id: string;
  name: string;
  installed: boolean;
  path?: string | null;
  version?: string | null;
  supported: boolean;
  /**
   * Absent when the agent does not say. For the built-in agent: whether a provider is at hand.
   */
  logged_in?: boolean | null;
  /**
   * The provider that the built-in agent would use.
   */
  provider?: string | null;
  models: ModelInfo[];
  /**
   * What Tabhand cannot restrict in this agent.
   */
  limits?: string | null;
  problem?: Error | null;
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
 * Add an agent that speaks the Agent Client Protocol on stdio.
 */
export interface AddAgent {
  id: string;
  command: string;
  args?: string[];
}
/**
 * Forget an added agent.
 */
export interface RemoveAgent {
  id: string;
}
/**
 * Preview a change to an agent CLI's own configuration, or write it and read it back.
 */
export interface ConfigureAgent {
  id: string;
  model?: string | null;
  effort?: string | null;
  apply?: boolean;
}
export interface ConfigChange {
  path: string;
  /**
   * A unified diff. Empty when nothing changes.
   */
  diff: string;
  written: boolean;
  /**
   * Settings that were edited since, and so left alone.
   */
  kept: string[];
}
/**
 * Undo the last change to an agent CLI's configuration, keeping edits made since.
 */
export interface RestoreAgent {
  id: string;
}
