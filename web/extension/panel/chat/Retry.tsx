import { Play, RotateCw } from 'lucide-react';
import { useState } from 'react';
import type { KeptFile, Message } from '../../../protocol/chat';
import { call } from '../state/daemon';
import { useAction } from '../state/queries';
import { sendGoOn } from '../state/send';
import { Button } from '../ui/Button';
import { Problem } from '../ui/Problem';

/** Sends a message again. A skill's goes with its own copy of the skill, whatever has become of the library's. */
export function Retry({ id, message }: { id: string; message: Message }) {
  const [{ run, pending, error }, [message_id]] = [useAction(), useState(() => crypto.randomUUID())];
  const [sent, setSent] = useState(false);
  const retry = async () => {
    const { text, record, page } = message;
    const kept = (files: KeptFile[] = []) => files.map(({ digest }) => ({ kept: digest }));
    const context = page ? { session: { browser: page.browser } } : undefined;
    await call(
      'chat.send',
      {
        id,
        message_id,
        retry_of: message.id,
        text,
        images: kept(message.images),
        files: kept(message.files),
        record,
        tab: page?.tab,
      },
      { context },
    );
    setSent(true);
  };
  if (sent) return null;
  return (
    <>
      <Problem error={error} />
      <div className="row">
        <Button icon={RotateCw} label="tryAgain" busy={pending} onClick={() => run(retry)} />
      </div>
    </>
  );
}

/** For a request that ended part of the way. The agent still knows what it has done. */
export function GoOn({ id }: { id: string }) {
  const { run, pending, error } = useAction();
  return (
    <>
      <Problem error={error} />
      <div className="row">
        <Button icon={Play} label="goOn" busy={pending} onClick={() => run(() => sendGoOn(id))} />
      </div>
    </>
  );
}
