import { Check, CircleDot, CircleHelp, LoaderCircle, type LucideIcon, X } from 'lucide-react';
import { memo } from 'react';
import { type TextKey, text, textFor } from '../../shared/text';
import { type Step, type StepState, stepState } from '../state/journal';
import { count } from '../ui/format';
import type { Tone } from '../ui/Status';
import { wordStep } from './wording';

export const LOOKS: Record<StepState, [LucideIcon, TextKey, Tone]> = {
  running: [LoaderCircle, 'stepRunning', 'busy'],
  done: [Check, 'stepDone', 'plain'],
  arrived: [CircleDot, 'stepArrived', 'plain'],
  failed: [X, 'stateFailed', 'bad'],
  unknown: [CircleHelp, 'stateUnknown', 'warn'],
};

interface Props {
  step: Step;
  /** Those that it took, if it is a script or an extraction. */
  within?: Step[];
  ended: boolean;
  onOpen(step: number): void;
}

export const StepRow = memo(function StepRow({ step, within, ended, onOpen }: Props) {
  return (
    <button type="button" className="step" aria-haspopup="dialog" onClick={() => onOpen(step.number)}>
      <StepMark state={stepState(step, ended)} />
      <span className="clamp">
        {describe(step)}
        {within && (
          <span className="muted">
            {' · '}
            <Tally steps={within} ended={ended} />
          </span>
        )}
      </span>
    </button>
  );
});

function describe({ call, result }: Step): string {
  const words = wordStep(result?.call ?? call, result);
  const cause = result?.error && result.error.code !== 'check_failed' && textFor('error', result.error.code);
  const status = result?.status && result.status >= 400 && `HTTP ${result.status}`;
  return [words, cause || status].filter(Boolean).join(' · ');
}

export function Tally({ steps, ended }: { steps: Step[]; ended: boolean }) {
  const having = (state: StepState) => steps.filter((step) => stepState(step, ended) === state).length;
  const failed = having('failed');
  const unknown = having('unknown');
  return (
    <span>
      {wordCount(steps.length)}
      {failed > 0 && <span className="bad"> · {text('stepsFailed', count(failed))}</span>}
      {unknown > 0 && <span className="warn"> · {text('stepsUnknown', count(unknown))}</span>}
    </span>
  );
}

export function wordCount(steps: number): string {
  return steps === 1 ? text('oneStep') : text('steps', count(steps));
}

export function StepMark({ state }: { state: StepState }) {
  const [Icon, label, tone] = LOOKS[state];
  return <Icon className={tone} role="img" aria-hidden={false} aria-label={text(label)} />;
}
