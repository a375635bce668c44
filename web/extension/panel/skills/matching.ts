import type { SkillInfo } from '../../../protocol/skills';
import { descriptionOf } from './description';

/** Those whose name is or starts with `typed` first, then those that have it in their name or description. */
export function matching(skills: SkillInfo[], typed: string): SkillInfo[] {
  const part = typed.trim().replace(/^\//, '').toLowerCase();
  const rank = (skill: SkillInfo) => {
    const [name, description] = [skill.name, descriptionOf(skill).toLowerCase()];
    return [name === part, name.startsWith(part), name.includes(part), description.includes(part)].indexOf(true);
  };
  return skills.filter((skill) => rank(skill) >= 0).sort((left, right) => rank(left) - rank(right));
}
