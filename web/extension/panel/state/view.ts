// What is on screen. It is remembered, so the panel reopens where it was closed.
import type { Screen } from '../screens';
import { recall, remember, Store } from './store';

export type SettingsSection =
  'connection' | 'providers' | 'agents' | 'rights' | 'sites' | 'secrets' | 'storage' | 'notifications';

export interface View {
  screen: Screen;
  /** The part of the settings that starts unfolded. */
  section?: SettingsSection;
  /** Null for a new one. */
  conversation: string | null;
}

const saved = recall<Pick<View, 'conversation'>>('view', { conversation: null });
export const view = new Store<View>({ screen: 'chat', conversation: saved.conversation });

export function show(screen: Screen): void {
  view.set({ screen, conversation: view.get().conversation });
}

export function showSettings(section: SettingsSection): void {
  view.set({ ...view.get(), screen: 'settings', section });
}

export function openConversation(conversation: string | null, screen: Screen = 'chat'): void {
  remember('view', { conversation });
  view.set({ screen, conversation });
}

export function visibleConversation(): string | null {
  const { screen, conversation } = view.get();
  return screen === 'chat' && !document.hidden ? conversation : null;
}

/** News that must outlast the screen that caused it. It stays until the user closes it, or has read it and goes on. */
export const notice = new Store<string | undefined>(undefined);

const READ_WITHIN_MS = 3000;
let noticedAt = 0;
notice.subscribe(() => {
  noticedAt = Date.now();
});
view.subscribe(() => Date.now() - noticedAt > READ_WITHIN_MS && notice.set(undefined));

/** The composer's sheet, which an error's remedy can open too. */
export const optionsSheet = new Store<'model' | 'options' | undefined>(undefined);
