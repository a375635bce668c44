import type { StepCall } from '../../../protocol/chat';
import type { Locator, TraceStep } from '../../../protocol/replay';
import type { ToolCall } from '../../../protocol/tools';
import { text } from '../../shared/text';
import { wordStep } from '../chat/wording';

interface Props {
  steps: TraceStep[];
  /** The number of the first. */
  start?: number;
  className?: string;
}

/** The steps that are not named as their method in `page.` is. */
const METHODS: Partial<Record<TraceStep['type'], ToolCall['method']>> = {
  new_tab: 'tab.new',
  ask: 'human.ask',
  set: 'page.fill',
  extract: 'data.extract',
  read: 'data.read',
  script: 'data.script',
  save: 'task.save',
};

export function StepList({ steps, start = 1, className = '' }: Props) {
  return (
    <ol className={`trace small ${className}`} start={start}>
      {steps.map((step, index) => (
        <li key={index}>
          {wordTraceStep(step)}
          {entered(step) && <span className="muted clamp">{entered(step)}</span>}
        </li>
      ))}
    </ol>
  );
}

function entered(step: TraceStep): string | null | undefined {
  if (step.type === 'set') return step.value;
  if (step.type === 'script') return step.code;
  if (step.type === 'upload') return step.files.join(', ');
  return step.type === 'fill' || step.type === 'type' || step.type === 'keyboard' || step.type === 'dialog'
    ? step.text
    : undefined;
}

/** In the words that the same step has in a conversation. */
function wordTraceStep(step: TraceStep): string {
  if (step.type === 'switch_tab') return text('doSwitchToTab', String(step.tab));
  const { type, ...rest } = step;
  const { selector, ...params }: Record<string, unknown> = rest;
  const targets = ['target', 'from', 'to'].flatMap((written) => {
    const locator = params[written] as Locator | string | null | undefined;
    if (!locator || typeof locator === 'string') return [];
    params[written] = written;
    const { role, name = '', row, group, under, after } = locator;
    const clues = [row, ...(locator.with ?? []), group, under, after].filter(Boolean).join(', ');
    return { written, element: { role, name, context: clues && `in: ${clues}`, sensitive: false } };
  });
  params.target ??= selector;
  const method = METHODS[type];
  const call: StepCall = { method: method ?? `page.${type}`, effect: 'passive_read', summary: type, params, targets };
  return wordStep(call);
}
