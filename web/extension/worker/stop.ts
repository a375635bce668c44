// The user's Stop. It is kept here, so that it holds even if the daemon hears of it late or restarts.
import { sessionOf } from '../shared/session-name';
import { ignore } from './async';
import { openClient } from './channels';
import { linkStatus, sendUrgent } from './connection';
import { run, saveRun, settings } from './store';

export function setStopped(session: string, stopped: boolean): void {
  if (run.stopped.has(session) === stopped) return;
  sendUrgent({ type: 'stopped', data: { session, stopped } });
  if (stopped) run.stopped.add(session);
  else run.stopped.delete(session);
  void saveRun();
}

export function stopAll(): void {
  for (const { session } of run.held.values()) setStopped(session, true);
  if (linkStatus().kind === 'connected') stopThoseWithoutTabs().catch(ignore);
}

/** One that reads or tidies the user's tabs holds none. Nor does a conversation that has not taken its first step. */
async function stopThoseWithoutTabs(): Promise<void> {
  const { client, close } = openClient();
  const { sessions } = await client.call('daemon.status', {}).finally(close);
  const browsers = new Map(sessions.map(({ name, browser }) => [name, browser]));
  for (const name of [...browsers.keys(), ...[...run.working.keys()].map(sessionOf)]) {
    if ((browsers.get(name) ?? settings.id) === settings.id) setStopped(name, true);
  }
}
