// Generated from crates/protocol by `cargo xtask generate`. Do not edit.
import type * as shared from './shared';

export type SkillList = shared.SkillList;
export type SkillDetail = shared.SkillDetail;
export type SkillInfo = shared.SkillInfo;
export type SkillParameter = shared.SkillParameter;
export type SkillDraft = shared.SkillDraft;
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
export type ParameterKind = shared.ParameterKind;
export type SkillAuthor = shared.SkillAuthor;
export type SkillProblem = shared.SkillProblem;
export type SkillSource = shared.SkillSource;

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
/**
 * Read a skill.
 */
export interface GetSkill {
  skill: string;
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
