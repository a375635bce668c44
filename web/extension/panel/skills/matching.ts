import type { SkillInfo } from '../../../protocol/skills';

/** Those whose name is or starts with `typed` first, then those that have it in their name or description. */
export function matching(skills: SkillInfo[], typed: string): SkillInfo[] {
  const part = typed.trim().replace(/^\//, '').toLowerCase();
  const rank = ({ name, description }: SkillInfo) =>
    [name === part, name.startsWith(part), name.includes(part), description.toLowerCase().includes(part)].indexOf(true);
  return skills.filter((skill) => rank(skill) >= 0).sort((left, right) => rank(left) - rank(right));
}
