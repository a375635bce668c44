import {
  Ban,
  Check,
  CircleDot,
  CircleHelp,
  FoldVertical,
  Lightbulb,
  LoaderCircle,
  type LucideIcon,
  X,
} from 'lucide-react';
import { memo, useLayoutEffect, useRef, useState } from 'react';
import { VList, type VListHandle } from 'virtua';
import type { HintKind } from '../../../protocol/chat';
import { type TextKey, text, textFor } from '../../shared/text';
import { type Card, type Item, type Step, type StepState, stepState } from '../state/journal';
import { Disclosure } from '../ui/Disclosure';
import { count } from '../ui/format';
import { Markdown, Verbatim } from '../ui/Markdown';
import { FailureText, Original } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';
import type { Tone } from '../ui/Status';
import { wordApproval, wordStep } from './wording';

/** A longer list scrolls in a box of its own, which draws only the rows in view. */
const PLAIN_ROWS = 14;
const FOLDED_FAILURES = 3;

const LOOKS: Record<StepState, [LucideIcon, TextKey, Tone]> = {
  running: [LoaderCircle, 'stepRunning', 'busy'],
  done: [Check, 'stepDone', 'plain'],
  arrived: [CircleDot, 'stepArrived', 'plain'],
  failed: [X, 'stateFailed', 'bad'],
  unknown: [CircleHelp, 'stateUnknown', 'warn'],
};

const HINTS: Record<HintKind, TextKey | undefined> = {
  repeated_result: 'hintRepeatedResult',
  repeated_failure: 'hintRepeatedFailure',
  silence: 'hintSilence',
  retry: 'hintRetry',
  page_not_read: 'hintPageNotRead',
  page_changed: 'hintPageChanged',
  agent: undefined,
};

function describe({ call, result }: Step): string {
  const words = wordStep(result?.call ?? call, result);
  const cause = result?.error && result.error.code !== 'check_failed' && textFor('error', result.error.code);
  const status = result?.status && result.status >= 400 && `HTTP ${result.status}`;
  return [words, cause || status].filter(Boolean).join(' · ');
}

export function Steps({ card }: { card: Card }) {
  const [opened, setOpened] = useState<number>();
  const ended = card.end !== undefined;
  const steps = card.items.filter((item) => item.kind === 'step');
  const having = (...states: StepState[]) => steps.filter((step) => states.includes(stepState(step, ended)));
  const [failed, unknown] = [having('failed').length, having('unknown').length];
  const shown = steps.find((step) => step.number === opened);
  const row = (item: Item) => <Row key={item.seq} item={item} ended={ended} onOpen={setOpened} />;
  const summary = (
    <span>
      {card.steps === 1 ? text('oneStep') : text('steps', count(card.steps))}
      {card.start && failed > 0 && <span className="bad"> · {text('stepsFailed', count(failed))}</span>}
      {card.start && unknown > 0 && <span className="warn"> · {text('stepsUnknown', count(unknown))}</span>}
    </span>
  );
  if (card.steps === 0) return <div className="steps">{card.items.map(row)}</div>;
  return (
    <>
      <Disclosure
        className="steps"
        summary={summary}
        open={!ended}
        folded={having('failed', 'unknown').slice(-FOLDED_FAILURES).map(row)}
      >
        {card.items.length > PLAIN_ROWS ? (
          <LongList items={card.items} follow={!ended} row={row} />
        ) : (
          card.items.map(row)
        )}
      </Disclosure>
      {shown && <Details step={shown} state={stepState(shown, ended)} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function LongList({ items, follow, row }: { items: Item[]; follow: boolean; row(item: Item): React.ReactElement }) {
  const [list, seen] = [useRef<VListHandle>(null), useRef(0)];
  useLayoutEffect(() => {
    const { current } = list;
    if (!current || !follow) return;
    const wasAtEnd = current.findItemIndex(current.scrollOffset + current.viewportSize) >= seen.current - 3;
    if (wasAtEnd || current.viewportSize === 0) current.scrollToIndex(items.length - 1, { align: 'end' });
    seen.current = items.length;
  }, [items.length, follow]);
  return (
    <VList ref={list} data={items} className="long" style={{ height: 320 }}>
      {row}
    </VList>
  );
}

const Row = memo(function Row({ item, ended, onOpen }: { item: Item; ended: boolean; onOpen(step: number): void }) {
  if (item.kind === 'words')
    return (
      <div className="remark">
        <Markdown>{item.text}</Markdown>
      </div>
    );
  if (item.kind === 'hint') return <Hint kind={item.about} words={item.text} />;
  if (item.kind === 'declined')
    return <Note icon={Ban} tone="plain" words={text('youDeclined', wordApproval(item.approval))} />;
  if (item.kind === 'compacted') return <Note icon={FoldVertical} tone="plain" words={text('compacted')} />;
  return (
    <button type="button" className="step" aria-haspopup="dialog" onClick={() => onOpen(item.number)}>
      <StepMark state={stepState(item, ended)} />
      <span className="clamp">{describe(item)}</span>
    </button>
  );
});

function Hint({ kind, words }: { kind: HintKind; words: string }) {
  const key = HINTS[kind];
  return (
    <div>
      <Note icon={Lightbulb} tone="warn" words={key ? text(key) : words} />
      {(kind === 'retry' || kind === 'page_not_read') && (
        <div className="remark">
          <Original>{words}</Original>
        </div>
      )}
    </div>
  );
}

function Note({ icon: Icon, tone, words }: { icon: LucideIcon; tone: Tone; words: string }) {
  return (
    <p className={`step ${tone}`}>
      <Icon />
      <span>{words}</span>
    </p>
  );
}

export function StepMark({ state }: { state: StepState }) {
  const [Icon, label, tone] = LOOKS[state];
  return <Icon className={tone} role="img" aria-hidden={false} aria-label={text(label)} />;
}

function Details({ step, state, onClose }: { step: Step; state: StepState; onClose(): void }) {
  const { number, call, result } = step;
  const url = result?.url ?? call.page;
  return (
    <Sheet title={text('stepNumber', count(number))} onClose={onClose}>
      <p>{wordStep(call, result)}</p>
      <dl className="facts">
        <dt>{text('outcome')}</dt>
        <dd className={LOOKS[state][2]}>{text(LOOKS[state][1])}</dd>
        {url && <dt>{text('page')}</dt>}
        {url && <dd>{url}</dd>}
      </dl>
      {result?.error && <FailureText failure={result.error} />}
      {result?.receipt && <Verbatim title={text('receipt')}>{result.summary}</Verbatim>}
      <Verbatim title={call.method}>
        {JSON.stringify(call.params, (_name, value) => value ?? undefined, 2) ?? ''}
      </Verbatim>
      {result?.output && <Verbatim title={text('agentWasTold')}>{result.output}</Verbatim>}
    </Sheet>
  );
}
