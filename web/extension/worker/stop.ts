// The user's Stop. It is kept here, so that it holds even if the daemon hears of it late or restarts.
import { sendUrgent } from './connection';
import { run, saveRun } from './store';

export function setStopped(session: string, stopped: boolean): void {
  if (run.stopped.has(session) === stopped) return;
  sendUrgent({ type: 'stopped', data: { session, stopped } });
  if (stopped) run.stopped.add(session);
  else run.stopped.delete(session);
  void saveRun();
}

export function stopAll(): void {
  for (const { session } of run.held.values()) setStopped(session, true);
}
