import { RotateCw } from 'lucide-react';
import { useState } from 'react';
import type { Message } from '../../../protocol/chat';
import { call } from '../state/daemon';
import { useAction } from '../state/queries';
import { Button } from '../ui/Button';
import { Problem } from '../ui/Problem';

/** Sends a message again. A skill's goes with its own copy of the skill, whatever has become of the library's. */
export function Retry({ id, message }: { id: string; message: Message }) {
  const [{ run, pending, error }, [message_id]] = [useAction(), useState(() => crypto.randomUUID())];
  const [sent, setSent] = useState(false);
  const retry = async () => {
    const { text, record, page } = message;
    const images = message.images.map(({ digest }) => ({ kept: digest }));
    const context = page ? { session: { browser: page.browser } } : undefined;
    await call(
      'chat.send',
      { id, message_id, retry_of: message.id, text, images, record, tab: page?.tab },
      { context },
    );
    setSent(true);
  };
  if (sent) return null;
  return (
    <>
      <Problem error={error} />
      <div className="row">
        <Button icon={RotateCw} label="tryAgain" disabled={pending} onClick={() => run(retry)} />
      </div>
    </>
  );
}
