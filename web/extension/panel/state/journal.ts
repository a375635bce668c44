// Turns a conversation's journal into one card for each request. Pure, and indifferent to repeats.
import type {
  Approval,
  ChatOptions,
  ChatUpdate,
  Ending,
  HintKind,
  JournalEntry,
  Message,
  News,
  StepCall,
  StepResult,
  TokenUsage,
  Video,
} from '../../../protocol/chat';

export interface Step {
  kind: 'step';
  seq: number;
  number: number;
  call: StepCall;
  result?: StepResult;
}

export type Item =
  | Step
  | { kind: 'words'; seq: number; text: string }
  | { kind: 'hint'; seq: number; about: HintKind; text: string }
  | { kind: 'declined'; seq: number; approval: Approval }
  | { kind: 'compacted'; seq: number };

export interface Card {
  number: number;
  /** Absent until the page with the request's start is read. */
  start?: { message: Message; options: ChatOptions; at: number };
  items: Item[];
  /** The steps that a script or an extraction took, by the number of its own step. */
  within: Map<number, Step[]>;
  /** What the agent has said since its last step. */
  words: string[];
  steps: number;
  /** Questions not answered yet. */
  asked: Approval[];
  usage: TokenUsage;
  video?: Video;
  /** How a schedule's run compares with the last. */
  news?: News;
  end?: Ending & { at: number };
}

/** A run of entries without gaps, which ends at the newest one seen. */
export interface Journal {
  entries: JournalEntry[];
  cards: Card[];
  /** Words that are streaming, and not in the journal yet. */
  saying: string;
}

export const EMPTY: Journal = { entries: [], cards: [], saying: '' };

export const firstSeq = (journal: Journal): number => journal.entries[0]?.seq ?? 1;
export const lastSeq = (journal: Journal): number => journal.entries.at(-1)?.seq ?? 0;

/** Cards that no entry touches keep their identity, so that they are not drawn again. */
export function append(journal: Journal, entries: JournalEntry[]): Journal {
  const fresh = entries.filter(({ seq }) => seq > lastSeq(journal));
  if (fresh.length === 0) return journal;
  const replacesWords = fresh.some(({ event }) => event.type === 'text' || event.type === 'request_ended');
  return {
    entries: journal.entries.concat(fresh),
    cards: fold(journal.cards, fresh),
    saying: replacesWords ? '' : journal.saying,
  };
}

export function prepend(journal: Journal, older: JournalEntry[]): Journal {
  const entries = older.filter(({ seq }) => seq < firstSeq(journal)).concat(journal.entries);
  return { ...journal, entries, cards: fold([], entries) };
}

/** Takes what a watcher was sent, in order. */
export function receive(journal: Journal, updates: ChatUpdate[]): Journal {
  let [next, run, seen] = [journal, [] as JournalEntry[], lastSeq(journal)];
  for (const update of updates) {
    if (update.type === 'entry' && update.entry.seq > seen) {
      seen = update.entry.seq;
      run.push(update.entry);
    } else if (update.type === 'delta' || update.type === 'retracted') {
      next = append(next, run);
      next = { ...next, saying: update.type === 'delta' ? next.saying + update.text : '' };
      run = [];
    }
  }
  return append(next, run);
}

/** The oldest card is left out while it lacks its start, unless it is the only one. */
export function shownCards({ cards }: Journal): Card[] {
  return cards.length > 1 ? cards.filter((card) => card.start) : cards;
}

function fold(before: Card[], entries: JournalEntry[]): Card[] {
  const cards = new Map(before.map((card) => [card.number, card]));
  const copied = new Set<number>();
  for (const entry of entries) {
    const { event } = entry;
    // A run is compared with the last one after its request has ended.
    const number =
      event.type === 'video' ? event.of : event.type === 'compared' ? [...cards.keys()].at(-1) : entry.request;
    // A video may end long after its request, whose card is then on a page not read yet.
    if (number == null || (event.type === 'video' && !cards.has(number))) continue;
    let card = cards.get(number) ?? blank(number);
    if (!copied.has(number)) {
      const within = new Map([...card.within].map(([job, steps]) => [job, [...steps]]));
      card = { ...card, items: [...card.items], words: [...card.words], within };
      cards.set(number, card);
      copied.add(number);
    }
    apply(card, entry);
  }
  return [...cards.values()];
}

function blank(number: number): Card {
  return {
    number,
    items: [],
    within: new Map(),
    words: [],
    steps: 0,
    asked: [],
    usage: { input: 0, cached: 0, output: 0 },
  };
}

function listFor(card: Card, { within }: StepCall): Item[] {
  if (within == null) return card.items;
  const steps = card.within.get(within) ?? [];
  card.within.set(within, steps);
  return steps;
}

export function ownSteps({ items }: Card): Step[] {
  return items.filter((item) => item.kind === 'step');
}

export function allSteps(card: Card): Step[] {
  return ownSteps(card).concat(...card.within.values());
}

function apply(card: Card, { event, seq, at }: JournalEntry): void {
  switch (event.type) {
    case 'request_started':
      card.start = { message: event.message, options: event.options, at };
      break;
    case 'text':
      card.words.push(event.text);
      break;
    case 'step_started':
      // Words that come before a step are a remark on the way, and no answer.
      if (card.words.length > 0) card.items.push({ kind: 'words', seq: -seq, text: card.words.join('\n\n') });
      card.words = [];
      listFor(card, event.call).push({ kind: 'step', seq, number: event.step, call: event.call });
      card.steps = Math.max(card.steps, event.step);
      break;
    case 'step_ended': {
      const list = listFor(card, event.result.call);
      const index = list.findLastIndex((item) => item.kind === 'step' && item.number === event.step);
      const ended = { kind: 'step', number: event.step, call: event.result.call, result: event.result } as const;
      list[index < 0 ? list.length : index] = { ...ended, seq: list[index]?.seq ?? seq };
      card.steps = Math.max(card.steps, event.step);
      break;
    }
    case 'usage': {
      const { input, cached, output } = card.usage;
      const { usage } = event;
      card.usage = { input: input + usage.input, cached: cached + usage.cached, output: output + usage.output };
      break;
    }
    case 'approval_asked':
      card.asked = [...card.asked, event.approval];
      break;
    case 'approval_answered': {
      // A declined step never starts, so this is its only trace.
      const question = card.asked.find(({ number }) => number === event.approval);
      if (question && !event.allowed) card.items.push({ kind: 'declined', seq, approval: question });
      card.asked = card.asked.filter((open) => open !== question);
      break;
    }
    case 'hint':
      card.items.push({ kind: 'hint', seq, about: event.kind, text: event.text });
      break;
    case 'compacted':
      card.items.push({ kind: 'compacted', seq });
      break;
    case 'video':
      card.video = event.video;
      break;
    case 'compared':
      card.news = event.news;
      break;
    case 'request_ended':
      card.end = { ...event.ending, at };
      break;
    // These change the conversation, which the panel reads whole, and add nothing to a card.
    case 'created':
    case 'options_changed':
    case 'renamed':
    case 'starred':
    case 'archived':
    case 'continued':
    case 'message_queued':
    case 'message_edited':
    case 'message_removed':
    case 'queue_resumed':
    case 'process_started':
    case 'processes_ended':
    case 'pause_requested':
    case 'paused':
    case 'drift_found':
    case 'resumed':
    case 'stop_requested':
    case 'file_delivered':
      break;
    default:
      // A new kind does not compile until it is placed above. One from a newer daemon is passed over.
      event satisfies never;
  }
}

export type StepState = StepResult['outcome'] | 'running';

/** A step that its request outlived has no outcome, and never will. */
export function stepState(step: Step, requestEnded: boolean): StepState {
  return step.result?.outcome ?? (requestEnded ? 'unknown' : 'running');
}
