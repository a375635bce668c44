// Tells the user about conversations that they are not looking at: a notification, and a count on the toolbar icon.
import type { Conversation } from '../../protocol/chat';
import { type DaemonClient, Refused } from '../shared/daemon-client';
import { headlineOf, linesOf } from '../shared/news';
import { notificationsAreOn } from '../shared/notifications';
import { type TextKey, text } from '../shared/text';
import { ignore } from './async';
import { openClient } from './channels';
import { linkStatus } from './connection';
import { run, saveRun } from './store';

export const NEWS_PREFIX = 'chat:';
const LINES_TOLD = 4;
const AT_WORK = 'at work';

const ENDINGS: Partial<Record<Conversation['state'], TextKey>> = {
  completed: 'stateCompleted',
  failed: 'stateFailed',
  stopped: 'stopped',
  unknown: 'stateUnknown',
};

type IsInView = (conversation: string) => Promise<boolean>;
let watching = false;

/** Safe to call at any time: it starts watching once for each link. */
export function watchConversations(isInView: IsInView): void {
  if (watching || linkStatus().kind !== 'connected') return;
  watching = true;
  const { client } = openClient(() => {
    watching = false;
  });
  watch(client, isInView);
}

function watch(client: DaemonClient, isInView: IsInView): void {
  client
    .call(
      'chat.watch',
      {},
      {
        onEvent(event) {
          if (event.type !== 'chat') return;
          if (event.data.type === 'changed') void notice(event.data.conversation, isInView);
          if (event.data.type === 'deleted') forget(event.data.id);
        },
      },
    )
    .catch((error) => error instanceof Refused && error.failure.code === 'limit_exceeded' && watch(client, isInView));
  // What ended while nobody watched, a crash of the daemon included.
  for (const id of run.working.keys()) {
    client.call('chat.get', { id, limit: 1 }).then(
      ({ conversation }) => notice(conversation, isInView),
      (error) => error instanceof Refused && forget(id),
    );
  }
}

/** Only a conversation that was seen at work can end, so renaming an old one is no news. */
async function notice({ id, title, state, request, news }: Conversation, isInView: IsInView): Promise<void> {
  const before = run.working.get(id);
  const approval = request?.approvals[0];
  const origin = request?.origin;
  const tells = origin?.type === 'row' ? 'never' : (origin?.type === 'schedule' && origin.notify) || 'always';
  // A watch has ended only when its result has been compared with the last.
  const ending = tells === 'change' && !news ? undefined : ENDINGS[state];
  const now = ending || state === 'idle' ? undefined : approval ? `approval ${approval.number}` : AT_WORK;
  if (now === before) return;
  if (now) run.working.set(id, now);
  else run.working.delete(id);
  void saveRun();
  if (now === AT_WORK) return markSeen(id);
  if (ending && (tells === 'never' || (tells === 'change' && !news?.text))) return;

  // In this order, so that no panel can turn to it between the look and the count.
  const [wanted, inView] = [await notificationsAreOn(), await isInView(id)];
  if (inView || run.working.get(id) !== now) return;
  run.unseen.add(id);
  void saveRun();
  const message =
    ending && news ? [headlineOf(news), ...linesOf(news).slice(0, LINES_TOLD)].join('\n') : text(ending ?? 'waiting');
  if (!wanted) return;
  await chrome.notifications.create(NEWS_PREFIX + id, { type: 'basic', iconUrl: 'icons/128.png', title, message });
  // Clearing does nothing to a notification whose icon is still loading.
  if (!run.unseen.has(id)) await chrome.notifications.clear(NEWS_PREFIX + id);
}

export function markSeen(conversation: string): void {
  if (!run.unseen.delete(conversation)) return;
  chrome.notifications.clear(NEWS_PREFIX + conversation).catch(ignore);
  void saveRun();
}

function forget(conversation: string): void {
  if (run.working.delete(conversation)) void saveRun();
  markSeen(conversation);
}
