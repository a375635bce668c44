import type { SkillInfo } from '../../../protocol/skills';
import { textFor } from '../../shared/text';

/** Only the built-in skills can speak the browser's language. */
export function descriptionOf({ source, name, description }: SkillInfo): string {
  return (source === 'builtin' && textFor('builtin', name)) || description;
}
