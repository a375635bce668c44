import { useState } from 'react';
import type { SkillInfo } from '../../../protocol/skills';
import { text } from '../../shared/text';
import { Argument, field } from '../skills/ArgumentForm';
import { inThisBrowser } from '../state/context';
import { call } from '../state/daemon';
import { notice, openConversation } from '../state/view';
import { Field, Form, type Values } from '../ui/Form';
import { Sheet } from '../ui/Sheet';

export function ReplaySheet({ skill, onClose }: { skill: SkillInfo; onClose(): void }) {
  // One id for the sheet, so that a second press cannot do the task twice.
  const [message_id] = useState(() => crypto.randomUUID());
  const replay = async (value: Values) => {
    const given = skill.parameters.map(({ name }) => [name, value(field(name))]).filter(([, typed]) => typed);
    const start = {
      skill: skill.name,
      arguments: Object.fromEntries(given),
      keep_rest: !!value('keep_rest'),
      takeover: !!value('takeover'),
      message_id,
    };
    const sent = await call('replay.start', start, inThisBrowser());
    notice.set(undefined);
    openConversation(sent.conversation.id);
  };
  return (
    <Sheet title={text('replayOf', skill.name)} onClose={onClose}>
      <Form draft={`replay:${skill.id}`} isPrivate submit="replay" onSubmit={replay}>
        {skill.parameters.map((parameter, index) => (
          <Argument key={parameter.name} parameter={parameter} first={index === 0} />
        ))}
        {skill.parameters.length > 1 && (
          <Field label="replayKeepRest" help="replayKeepRestHelp" name="keep_rest" type="checkbox" />
        )}
        <Field label="replayTakeover" help="replayTakeoverHelp" name="takeover" type="checkbox" />
      </Form>
    </Sheet>
  );
}
