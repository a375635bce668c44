import { Ban, FoldVertical, Lightbulb, type LucideIcon } from 'lucide-react';
import { memo, useState } from 'react';
import type { HintKind } from '../../../protocol/chat';
import { type TextKey, text } from '../../shared/text';
import { type Card, type Item, ownSteps, type Step, stepState } from '../state/journal';
import { Disclosure } from '../ui/Disclosure';
import { LongList } from '../ui/LongList';
import { Markdown } from '../ui/Markdown';
import { Original } from '../ui/Problem';
import type { Tone } from '../ui/Status';
import { StepDetails } from './StepDetails';
import { StepRow, Tally, wordCount } from './StepRow';
import { wordApproval } from './wording';

const FOLDED_FAILURES = 3;

const HINTS: Record<HintKind, TextKey | undefined> = {
  repeated_result: 'hintRepeatedResult',
  repeated_failure: 'hintRepeatedFailure',
  silence: 'hintSilence',
  retry: 'hintRetry',
  page_not_read: 'hintPageNotRead',
  page_changed: 'hintPageChanged',
  agent: undefined,
};

export function Steps({ card }: { card: Card }) {
  const [opened, setOpened] = useState<number>();
  const ended = card.end !== undefined;
  const steps = ownSteps(card);
  const wentWrong = (step: Step) => ['failed', 'unknown'].includes(stepState(step, ended));
  // A script may catch its steps' failures and end well.
  const troubled = steps.filter((step) => wentWrong(step) || card.within.get(step.number)?.some(wentWrong));
  const shown = steps.find((step) => step.number === opened);
  const row = (item: Item) =>
    item.kind === 'step' ? (
      <StepRow key={item.seq} step={item} within={card.within.get(item.number)} ended={ended} onOpen={setOpened} />
    ) : (
      <Remark key={item.seq} item={item} />
    );
  if (card.steps === 0) return <div className="steps">{card.items.map(row)}</div>;
  return (
    <>
      <Disclosure
        className="steps"
        summary={card.start ? <Tally steps={steps} ended={ended} /> : wordCount(card.steps)}
        open={!ended}
        folded={troubled.slice(-FOLDED_FAILURES).map(row)}
      >
        <LongList items={card.items} follow={!ended} row={row} />
      </Disclosure>
      {shown && (
        <StepDetails
          step={shown}
          within={card.within.get(shown.number)}
          ended={ended}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}

const Remark = memo(function Remark({ item }: { item: Exclude<Item, Step> }) {
  switch (item.kind) {
    case 'words':
      return (
        <div className="remark">
          <Markdown>{item.text}</Markdown>
        </div>
      );
    case 'hint':
      return <Hint kind={item.about} words={item.text} />;
    case 'declined':
      return <Note icon={Ban} tone="plain" words={text('youDeclined', wordApproval(item.approval))} />;
    case 'compacted':
      return <Note icon={FoldVertical} tone="plain" words={text('compacted')} />;
  }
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
