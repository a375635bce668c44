// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type KeyPlace = shared.KeyPlace;
/**
 * Never shown by `Debug`, so that it cannot reach a log by accident.
 */
export type ApiKey = string;
export type Error = shared.Error;
export type ChatOptions = shared.ChatOptions;
export type ChatRemedy = shared.ChatRemedy;
export type ErrorCode = shared.ErrorCode;
export type Listing = shared.Listing;
export type Permission = shared.Permission;
export type Remedy = shared.Remedy;
export type ScheduleRemedy = shared.ScheduleRemedy;
export type SkillRemedy = shared.SkillRemedy;
export type ToolRemedy = shared.ToolRemedy;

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
  workspace?: string | null;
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
  /**
   * For a key that serves several of Anthropic's workspaces. An empty text removes it.
   */
  workspace?: string | null;
  key?: ApiKey | null;
  /**
   * Ask the provider first, and change nothing if it refuses the key or cannot be reached.
   */
  verify?: boolean;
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
