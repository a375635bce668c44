import { useState } from 'react';
import type { RunScript } from '../../../protocol/tools';
import { text } from '../../shared/text';
import { type Step, stepState } from '../state/journal';
import { Disclosure } from '../ui/Disclosure';
import { count } from '../ui/format';
import { LongList } from '../ui/LongList';
import { Verbatim } from '../ui/Markdown';
import { FailureText } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';
import { LOOKS, StepRow, Tally } from './StepRow';
import { wordStep } from './wording';

interface Props {
  step: Step;
  within?: Step[];
  ended: boolean;
  onClose(): void;
}

export function StepDetails({ step, within, ended, onClose }: Props) {
  const { number, call, result } = step;
  const [, outcome, tone] = LOOKS[stepState(step, ended)];
  const url = result?.url ?? call.page;
  const code = call.method === 'data.script' && (call.params as RunScript).code;
  return (
    <Sheet title={text('stepNumber', count(number))} onClose={onClose}>
      <p>{wordStep(call, result)}</p>
      <dl className="facts">
        <dt>{text('outcome')}</dt>
        <dd className={tone}>{text(outcome)}</dd>
        {url && <dt>{text('page')}</dt>}
        {url && <dd>{url}</dd>}
      </dl>
      {result?.error && <FailureText failure={result.error} />}
      {result?.receipt && <Verbatim title={text('receipt')}>{result.summary}</Verbatim>}
      {code && <Verbatim title={text('scriptCode')}>{code}</Verbatim>}
      {within && <Receipts steps={within} ended={ended} follow={!result && !ended} />}
      <Disclosure className="stack advanced" summary={text('technicalDetails')}>
        <Verbatim title={call.method}>
          {JSON.stringify(call.params, (_name, value) => value ?? undefined, 2) ?? ''}
        </Verbatim>
        {result?.output && <Verbatim title={text('agentWasTold')}>{result.output}</Verbatim>}
      </Disclosure>
    </Sheet>
  );
}

function Receipts({ steps, ended, follow }: { steps: Step[]; ended: boolean; follow: boolean }) {
  const [opened, setOpened] = useState<number>();
  const shown = steps.find(({ number }) => number === opened);
  const troubled = steps.filter((step) => ['failed', 'unknown'].includes(stepState(step, ended)));
  const row = (step: Step) => <StepRow key={step.seq} step={step} ended={ended} onOpen={setOpened} />;
  return (
    <div className="receipts">
      <h3>
        <Tally steps={steps} ended={ended} />
      </h3>
      {troubled.length > 0 && (
        <Disclosure summary={text('onlyTroubled')}>
          <LongList items={troubled} row={row} />
        </Disclosure>
      )}
      <LongList items={steps} follow={follow} row={row} />
      {shown && <StepDetails step={shown} ended={ended} onClose={() => setOpened(undefined)} />}
    </div>
  );
}
