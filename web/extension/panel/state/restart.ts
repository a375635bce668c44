import { text } from '../../shared/text';
import { confirmed } from '../ui/confirm';
import { call } from './daemon';
import { tell, workerState } from './worker';

export async function restartDaemon(): Promise<void> {
  await confirmed({ title: text('restartTitle'), lines: [text('restartBody')], yes: 'remedyRestart' });
  const stopped = new Promise<void>((resolve) => {
    const unsubscribe = workerState.subscribe(() => {
      if (workerState.get()?.status.kind === 'connected') return;
      unsubscribe();
      resolve();
    });
  });
  await call('daemon.stop', {});
  await stopped;
  tell({ type: 'wake' });
}
