// What would break, or go, with something that the user is about to remove.
import type { Conversation } from '../../../protocol/chat';
import type { Schedule } from '../../../protocol/schedules';
import { text } from '../../shared/text';
import { call } from './daemon';

const LARGEST_PAGE = 500;

export async function countConversations(
  archived: boolean,
  counts: (conversation: Conversation) => boolean,
): Promise<number> {
  let total = 0;
  let cursor: string | null | undefined;
  do {
    const page = await call('chat.list', { archived, cursor, limit: LARGEST_PAGE });
    total += page.conversations.filter(counts).length;
    cursor = page.next;
  } while (cursor);
  return total;
}

/** A sentence that names them, if there are any. */
export async function schedulesThat(use: (schedule: Schedule) => boolean): Promise<string | false> {
  const titles = (await call('schedules.list', {})).schedules.filter(use).map(({ title }) => `“${title}”`);
  return titles.length > 0 && text('schedulesUseIt', titles.join(', '));
}

export function schedulesOfSkill(name: string): Promise<string | false> {
  return schedulesThat(({ task }) => task.split(/\s/)[0]?.toLowerCase() === `/${name.toLowerCase()}`);
}
