// One round of picking: from the user's request until they finish, or the page or the panel goes.
import { text } from '../../shared/text';
import { call } from '../state/daemon';
import { frontPage } from '../state/front-page';
import { Store } from '../state/store';
import { pickRequests } from '../state/worker';
import { focusComposer } from './focus';
import { changePicks, MAX_PICKS, type Pick, picks, removePicks } from './picks';
import { cropPicture } from './picture';
import { locate } from './source-map';
import { PickedTab } from './tab';

/** A page that is stuck, or paused in a debugger, must not keep a message from being sent. */
const ANSWER_WAIT_MS = 1000;
const LAST_PICK_WAIT_MS = 10_000;

interface Round {
  tab?: PickedTab;
  /** An element is being read. */
  busy?: boolean;
  stopped?: boolean;
}

export const picking = new Store<{ active: boolean; error?: unknown }>({ active: false });
let current: { round: Round; over: Promise<void> } | undefined;

pickRequests.subscribe(togglePicking);

export function togglePicking(): void {
  if (current) return void stopPicking();
  picking.set({ active: true });
  const round: Round = {};
  const ended = (error?: unknown) => {
    round.tab?.release();
    current = undefined;
    picking.set({ active: false, error: round.stopped && !round.busy ? undefined : error });
  };
  current = { round, over: pick(round).then(ended, ended) };
}

/** A pick that is on its way still arrives. */
export async function stopPicking(): Promise<void> {
  if (!current) return;
  const { round, over } = current;
  round.stopped = true;
  round.tab?.ask('stop').catch(() => {});
  const timer = setTimeout(() => round.tab?.release(), round.busy ? LAST_PICK_WAIT_MS : ANSWER_WAIT_MS);
  await over;
  clearTimeout(timer);
}

async function pick(round: Round): Promise<void> {
  const page = await frontPage();
  if (!page) throw new Error(text('pickNoPage'));
  if (round.stopped) return;
  const [tab, prefix] = [new PickedTab(page.id), crypto.randomUUID()];
  round.tab = tab;
  await tab.start();
  await tab.openClosedRoots().catch(() => {});
  for (;;) {
    // It fails when the page is left or closed, which ends the round like Esc.
    const event = await tab.ask('next').catch(() => 'ended');
    if (tab.needed) throw new Error(text('pickNeeded'));
    if (event === 'ended') break;
    if (event === 'nothing') continue;
    round.busy = true;
    const id = `${prefix} ${await tab.ask('number')}`;
    if (event === 'unpicked') removePicks(id);
    else add({ id, ...(await gather(tab)) });
    round.busy = false;
  }
  if (picks.get().list.some(({ id }) => id.startsWith(prefix))) await focusComposer().catch(() => {});
}

function add(pick: Pick): void {
  const isSame = ({ element: { url, selector } }: Pick) =>
    url === pick.element.url && selector === pick.element.selector;
  const others = picks.get().list.filter((other) => !isSame(other));
  if (others.length >= MAX_PICKS) throw new Error(text('tooManyPicks', String(MAX_PICKS)));
  changePicks(() => [...others, pick]);
}

/** Without a picture or a source the pick still counts. Without the daemon's masking it does not. */
async function gather(tab: PickedTab): Promise<Omit<Pick, 'id'>> {
  const shot = await photograph(tab).catch(() => undefined);
  const { element, secrets } = await tab.ask('describe');
  const source = await tab
    .sourceClue()
    .then((clue) => locate(clue, (url) => tab.ask('fetchText', url)))
    .catch(() => undefined);
  const texts = shot?.scenes.flatMap((scene) => scene.texts) ?? [];
  const pictured = texts.map(({ text }) => text);
  const { secret_texts, ...masked } = await call('chat.describe_element', {
    element: { ...element, source },
    secrets,
    pictured,
  });
  if (!shot) return masked;
  const covers = [
    ...shot.scenes.flatMap(({ covers }) => covers),
    ...secret_texts.flatMap((at) => texts[at]?.boxes ?? []),
  ];
  return { ...masked, picture: await cropPicture(shot.window, shot.scenes[0], covers).catch(() => undefined) };
}

/** Measured before and after, since a secret may move meanwhile. */
async function photograph(tab: PickedTab) {
  await tab.openClosedRoots();
  const [before, window, after] = [await tab.ask('scene'), await tab.screenshot(), await tab.ask('scene')];
  return before && after && { window, scenes: [before, after] as const };
}
