// Generated from crates/protocol by `cargo xtask generate`. Do not edit.

/**
 * Who last wrote it, as the daemon saw it. Nothing in a skill's files changes this.
 */
export type SkillAuthor = 'builtin' | 'user' | 'agent';
export type SkillSource = ('builtin' | 'imported') | 'written' | 'external';
export type ParameterKind = ('text' | 'number' | 'boolean') | 'list' | 'object';
export type SkillPackage =
  | {
      path: string;
    }
  | {
      git: string;
    }
  | {
      files: SkillFile[];
    };

export interface SkillsMethods {
  'skill.list': {
    effect: 'passive_read';
    params: ListSkills;
    result: SkillList;
  };
  'skill.get': {
    effect: 'passive_read';
    params: GetSkill;
    result: SkillDetail;
  };
  'skill.prepare': {
    effect: 'passive_read';
    params: PrepareSkill;
    result: PreparedSkill;
  };
  'skill.export': {
    effect: 'passive_read';
    params: ExportSkill;
    result: SkillFile;
  };
  'skill.save': {
    effect: 'control';
    params: SaveSkill;
    result: SkillInfo;
  };
  'skill.switch': {
    effect: 'control';
    params: SwitchSkill;
    result: SkillInfo;
  };
  'skill.delete': {
    effect: 'control';
    params: DeleteSkill;
    result: SkillInfo;
  };
  'skill.import': {
    effect: 'control';
    params: ImportSkills;
    result: SkillList;
  };
  'skill.visit': {
    effect: 'control';
    params: VisitPage;
    result: AutomaticRun;
  };
}
/**
 * List the built-in skills, the library's, and those in the user's and the agent CLIs' own folders.
 */
export interface ListSkills {
  /**
   * Only the enabled ones that are meant for this page.
   */
  url?: string | null;
}
export interface SkillList {
  skills: SkillInfo[];
  /**
   * Folders that hold a skill which cannot be used.
   */
  problems: SkillProblem[];
}
export interface SkillInfo {
  /**
   * From the daemon. It outlasts edits and renames.
   */
  id: string;
  name: string;
  description: string;
  author: SkillAuthor;
  source: SkillSource;
  /**
   * Where it was imported from, or the folder that holds an external one.
   */
  location?: string | null;
  read_only: boolean;
  enabled: boolean;
  auto_run: boolean;
  /**
   * It holds `steps.json`, so it can be replayed.
   */
  has_steps: boolean;
  parameters: SkillParameter[];
  /**
   * The whitelist, without the names that mean nothing here.
   */
  tools?: string[] | null;
  sites: string[];
  url_patterns: string[];
  /**
   * What its file says that Tabhand cannot follow.
   */
  warnings: string[];
  /**
   * Changes whenever its SKILL.md does.
   */
  revision: string;
}
/**
 * One property of a skill's schema, for a form or a prompt.
 */
export interface SkillParameter {
  name: string;
  description: string;
  kind: ParameterKind;
  /**
   * It has no default, and a run needs it.
   */
  required: boolean;
  /**
   * The only values that it takes, if the schema lists them.
   */
  choices: string[];
  default?: string | null;
}
export interface SkillProblem {
  folder: string;
  cause: string;
}
/**
 * Read a skill.
 */
export interface GetSkill {
  skill: string;
}
export interface SkillDetail {
  skill: SkillInfo;
  draft: SkillDraft;
  /**
   * The paths of its other files.
   */
  files: string[];
}
/**
 * What a skill's SKILL.md says.
 */
export interface SkillDraft {
  name: string;
  description?: string;
  /**
   * The instructions. `{{NAME}}` stands for an argument.
   */
  template: string;
  /**
   * A JSON Schema of an object. If absent when saved, each `{{NAME}}` becomes a required text.
   */
  parameters?: unknown;
  /**
   * The whitelist. Absent leaves the conversation's tools as they are.
   */
  tools?: string[] | null;
  /**
   * The only sites that it may visit. Empty leaves the conversation's as they are.
   */
  sites?: string[];
  /**
   * The pages that it is suggested on, such as `shop.example/orders/*`.
   */
  url_patterns?: string[];
}
/**
 * Find the skill that a message would run, and the arguments that it still needs.
 */
export interface PrepareSkill {
  text: string;
}
export interface PreparedSkill {
  /**
   * Absent when the message names no skill.
   */
  skill?: SkillInfo | null;
  missing: SkillParameter[];
}
/**
 * Pack a skill as a `.skill` archive.
 */
export interface ExportSkill {
  skill: string;
}
export interface SkillFile {
  path: string;
  base64: string;
}
/**
 * Create a skill, or replace what the editor shows of one. Its other files stay.
 */
export interface SaveSkill {
  /**
   * Absent creates one.
   */
  skill?: string | null;
  /**
   * Refuse if the skill has changed since this revision was read.
   */
  revision?: string | null;
  draft: SkillDraft;
}
/**
 * Enable or disable a skill, or its automatic runs.
 */
export interface SwitchSkill {
  skill: string;
  enabled?: boolean | null;
  auto_run?: boolean | null;
}
/**
 * Remove a skill from the library. Messages that were sent with it keep their copies.
 */
export interface DeleteSkill {
  skill: string;
}
/**
 * Copy every skill of a package into the library, or none.
 */
export interface ImportSkills {
  source: SkillPackage;
  /**
   * Only the skill in the folder of this name.
   */
  only?: string | null;
  /**
   * Replace skills of the same names.
   */
  replace?: boolean;
}
/**
 * Say that the user is looking at a tab. It starts a skill whose automatic runs they switched on, if one is due.
 */
export interface VisitPage {
  tab: number;
}
export interface AutomaticRun {
  /**
   * Both are absent when nothing was started.
   */
  skill?: string | null;
  conversation?: string | null;
}
