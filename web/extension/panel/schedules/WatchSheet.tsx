// "Tell me when this changes": a schedule that does a finished request again, and tells only of a new result.
import { BellRing } from 'lucide-react';
import { useState } from 'react';
import type { Message } from '../../../protocol/chat';
import type { AddSchedule } from '../../../protocol/schedules';
import { text } from '../../shared/text';
import { StepList } from '../replay/StepList';
import { inThisBrowser } from '../state/context';
import { call } from '../state/daemon';
import { allSteps, type Card, ownSteps } from '../state/journal';
import { useQuery } from '../state/queries';
import { notice } from '../state/view';
import { Button } from '../ui/Button';
import { Area, Field, Form, Select, type Values } from '../ui/Form';
import { Sheet } from '../ui/Sheet';
import { describeInterval } from './timing';

const INTERVALS = [300, 900, 3600, 21_600, 86_400];
const JOBS = ['data.extract', 'data.script'];
const LONGEST_NAME = 60;

interface Props {
  id: string;
  card: Card;
  message: Message;
}

export function WatchButton(props: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button className="quiet" icon={BellRing} label="watchThis" onClick={() => setOpen(true)} />
      {open && <WatchSheet {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function WatchSheet({ id, card, message, onClose }: Props & { onClose(): void }) {
  const source = { chat: id };
  const requests = [card.number];
  const { data, error } = useQuery('replay.draft', { source, shape: { requests } });
  if (!data && !error) return null;
  // Rows and a script's value compare exactly, and need no model. Of several scripts, only the agent knows which counts.
  const jobs = ownSteps(card).filter(({ call, result }) => result?.outcome === 'done' && JOBS.includes(call.method));
  const isExact = jobs.length === 1 || (jobs.length > 1 && jobs.every(({ result }) => result?.rows));
  const trace = isExact ? data?.trace : undefined;
  const turnsPages = (job?: number | null) =>
    card.items.some((it) => it.kind === 'step' && it.number === job && it.result?.rows);
  const acts = allSteps(card).some(({ call, result }) => result?.impact === 'changed' && !turnsPages(call.within));

  const start = async (value: Values) => {
    const { agent, provider, base_url, model, effort, sites } = card.start?.options ?? {};
    let job: Pick<AddSchedule, 'task' | 'mode' | 'options'> = {
      task: value('task'),
      options: { agent, provider, base_url, model, effort, sites },
    };
    if (trace) {
      const shape = { requests, literal: trace.parameters?.map(({ name }) => name) };
      const skill = { name: `watch-${id}-${card.number}`, description: value('name'), replace: true };
      job = {
        task: `/${(await call('replay.save', { source, shape, ...skill })).name}`,
        mode: 'replay',
        options: { sites },
      };
    }
    const timing = { kind: 'every', seconds: Number(value('seconds')) } as const;
    const made = await call(
      'schedules.add',
      { ...job, name: value('name'), timing, notify: 'change' },
      inThisBrowser(),
    );
    // Without this first look, a change before the first due time would go untold.
    if (!made.warning) await call('schedules.run', { id: made.id });
    notice.set(made.warning ? `${text('scheduleWarning')}\n${made.warning.message}` : text('watchStarted'));
    onClose();
  };
  return (
    <Sheet title={text('watchThis')} onClose={onClose}>
      <Form draft={`watch:${id}:${card.number}`} submit="watchStart" onSubmit={start}>
        <p className="muted">{text(trace ? 'watchByReplay' : 'watchByAgent')}</p>
        {trace ? (
          <StepList steps={trace.steps} />
        ) : (
          <Area label="scheduleTask" name="task" required defaultValue={taskOf(card, message)} />
        )}
        {acts && <Field label="watchActs" help="watchActsHelp" name="acts" type="checkbox" required />}
        <Select label="watchHowOften" name="seconds" defaultValue={3600}>
          {INTERVALS.map((seconds) => (
            <option key={seconds} value={seconds}>
              {describeInterval(seconds)}
            </option>
          ))}
        </Select>
        <Field
          label="nameField"
          name="name"
          required
          defaultValue={[...message.text.replace(/\s+/g, ' ')].slice(0, LONGEST_NAME).join('')}
        />
      </Form>
    </Sheet>
  );
}

/** A run starts with no page, and may use only the sites that its task names. */
function taskOf({ end }: Card, { text: words, page }: Message): string {
  const { pointed_at = [], acted_on = [] } = end?.evidence ?? {};
  const urls = [page?.url ?? [], pointed_at, acted_on].flat().filter((url) => /^https?:/.test(url));
  const lastOfEachSite = new Map(urls.map((url) => [new URL(url).host, url]));
  const unnamed = [...lastOfEachSite.values()].filter((url) => !words.includes(url));
  return [words, ...unnamed.map((url) => text('watchAt', url))].join('\n');
}
