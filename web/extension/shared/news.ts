import type { News } from '../../protocol/chat';
import { text } from './text';

/** What a watch has found, in a sentence. */
export function headlineOf({ text: english, failed, recovered, is_first, changes = [] }: News): string {
  if (failed) return text('watchFailed');
  if (changes.length > 0) return text(recovered ? 'watchBackChanged' : 'watchChanged');
  if (recovered) return text('watchBack');
  return english ?? text(is_first ? 'watchFirst' : 'noChange');
}

export function linesOf({ changes = [] }: News): string[] {
  return changes.map(({ is_new, text }) => `${is_new ? '+' : '−'} ${text}`);
}
