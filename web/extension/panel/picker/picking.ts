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

export const picking = new Store<{ active: boolean; error?: unknown }>({ active: false });
let round: { tab?: PickedTab; stopped: boolean; over: Promise<void> } | undefined;

pickRequests.subscribe(togglePicking);

export function togglePicking(): void {
  if (round) return void stopPicking();
  picking.set({ active: true });
  const ended = (error?: unknown) => {
    round = undefined;
    picking.set({ active: false, error });
  };
  round = { stopped: false, over: pick().then(ended, ended) };
}

/** A pick that is on its way still arrives. */
export async function stopPicking(): Promise<void> {
  if (!round) return;
  round.stopped = true;
  round.tab?.ask('stop').catch(() => {});
  await round.over;
}

async function pick(): Promise<void> {
  const page = await frontPage();
  if (!page) throw new Error(text('pickNoPage'));
  const [tab, prefix] = [new PickedTab(page.id), crypto.randomUUID()];
  try {
    await tab.start();
    if (!round || round.stopped) return;
    round.tab = tab;
    await tab.openClosedRoots().catch(() => {});
    for (;;) {
      // It fails when the page is left or closed, which ends the round like Esc.
      const event = await tab.ask('next').catch(() => 'ended');
      if (tab.needed) throw new Error(text('pickNeeded'));
      if (event === 'ended') break;
      if (event === 'nothing') continue;
      const id = `${prefix} ${await tab.ask('number')}`;
      if (event === 'unpicked') removePicks(id);
      else add({ id, ...(await gather(tab)) });
    }
    if (picks.get().list.some(({ id }) => id.startsWith(prefix))) await focusComposer().catch(() => {});
  } finally {
    await tab.release();
  }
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
