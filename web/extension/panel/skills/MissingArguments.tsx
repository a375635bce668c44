import { type ReactNode, useState } from 'react';
import type { PreparedSkill } from '../../../protocol/skills';
import { Refused } from '../../shared/daemon-client';
import { call } from '../state/daemon';
import { draftOf, editDraft } from '../state/drafts';
import { Sheet } from '../ui/Sheet';
import { ArgumentForm } from './ArgumentForm';
import { descriptionOf } from './description';

interface Question extends PreparedSkill {
  send(): Promise<void>;
}

/** `sendOrAsk` sends the draft. If its skill lacks arguments, `sheet` asks for them and then sends it. */
export function useMissingArguments(conversation: string | null): {
  sendOrAsk(send: () => Promise<void>): Promise<void>;
  sheet: ReactNode;
} {
  const [question, setQuestion] = useState<Question>();
  const draft = () => draftOf(conversation).get();
  const sendOrAsk = async (send: () => Promise<void>) => {
    try {
      await send();
    } catch (error) {
      if (!(error instanceof Refused) || error.failure.code !== 'missing_arguments') throw error;
      setQuestion({ ...(await call('skill.prepare', { text: draft().text })), send });
    }
  };
  const answer = async (written: string) => {
    const { text } = draft();
    editDraft(conversation, { text: `${text.trimEnd()} ${written}` });
    try {
      await question?.send();
    } catch (error) {
      if (error instanceof Refused) {
        editDraft(conversation, { text });
        throw error;
      }
      // With no answer it may have been sent. The draft says so, and keeps its id.
    }
    setQuestion(undefined);
  };
  const sheet = question?.skill && (
    <Sheet title={`/${question.skill.name}`} onClose={() => setQuestion(undefined)}>
      <p className="muted">{descriptionOf(question.skill)}</p>
      <ArgumentForm skill={question.skill.id} parameters={question.missing} onSubmit={answer} />
    </Sheet>
  );
  return { sendOrAsk, sheet };
}
