import { Refused } from '../../shared/daemon-client';
import { text } from '../../shared/text';
import { schedulesOfSkill } from '../state/dependents';
import { confirmed } from '../ui/confirm';

/** Saves, and asks the user first if that turns out to replace a skill. */
export async function orReplace<T>(save: (replace: boolean) => Promise<T>, name?: string): Promise<T> {
  try {
    return await save(false);
  } catch (error) {
    if (!(error instanceof Refused) || error.failure.remedy?.kind !== 'replace') throw error;
    const lines = [text('skillReplaceBody'), name && (await schedulesOfSkill(name))];
    await confirmed({ title: text('skillReplace'), quote: name ? `/${name}` : error.message, lines, yes: 'replace' });
    return save(true);
  }
}
