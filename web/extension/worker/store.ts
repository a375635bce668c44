// What must outlive the worker, which Chrome may end at any moment.
import type { SiteLimits } from '../../protocol/relay';
import type { Credential } from '../shared/pairing-link';

/** Where a borrowed tab came from. */
export interface Place {
  window: number;
  index: number;
}

export interface Held {
  session: string;
  opener?: number;
  /** Present when the tab is borrowed. */
  from?: Place;
  /** How a borrowed tab was found. */
  wasAudible?: boolean;
  wasKeptAwake?: boolean;
  /** The user has typed or clicked in it. */
  used?: boolean;
  limits?: SiteLimits;
  /** The session waits for the user, or for their next message. */
  isUserTurn?: boolean;
}

interface SavedRun {
  id: string;
  held: [number, Held][];
  groups: [number, string][];
  stopped: string[];
  offered: [number, string][];
  working: [string, string][];
  unseen: string[];
}

interface Settings {
  id: string;
  label: string;
  pairing: Credential | null;
}

/** Lasts until the browser exits. */
export const run = {
  id: crypto.randomUUID() as string,
  /** No worker has run before this one since the browser started. */
  isNew: true,
  held: new Map<number, Held>(),
  /** The session of each tab group that we made. */
  groups: new Map<number, string>(),
  stopped: new Set<string>(),
  /** Each with the origin that it showed when the user offered it. */
  offered: new Map<number, string>(),
  /** The conversations last seen at work, and what each was doing. */
  working: new Map<string, string>(),
  /** Conversations with news that the user has not looked at. */
  unseen: new Set<string>(),
};

export const settings: Settings = { id: newBrowserId(), label: browserBrand().name.toLowerCase(), pairing: null };

const listeners: (() => void)[] = [];

/** Event handlers wait for this before they read `run` or `settings`. */
export const loaded: Promise<void> = load();

async function load(): Promise<void> {
  // The pairing token is kept from the scripts that we run in pages. Older browsers refuse this.
  chrome.storage.local.setAccessLevel?.({ accessLevel: 'TRUSTED_CONTEXTS' }).catch(() => undefined);
  const [{ saved }, local] = await Promise.all([
    chrome.storage.session.get<{ saved?: SavedRun }>('saved'),
    chrome.storage.local.get<{ settings?: Settings }>('settings'),
  ]);
  if (saved) {
    Object.assign(run, {
      id: saved.id,
      isNew: false,
      held: new Map(saved.held),
      groups: new Map(saved.groups),
      stopped: new Set(saved.stopped),
      offered: new Map(saved.offered),
      working: new Map(saved.working),
      unseen: new Set(saved.unseen),
    } satisfies typeof run);
  }
  await Promise.all([local.settings ? Object.assign(settings, local.settings) : saveSettings({}), saveRun()]);
}

export function saveRun(): Promise<void> {
  const { id, held, groups, stopped, offered, working, unseen } = run;
  const saved: SavedRun = {
    id,
    held: [...held],
    groups: [...groups],
    stopped: [...stopped],
    offered: [...offered],
    working: [...working],
    unseen: [...unseen],
  };
  announceChange();
  return chrome.storage.session.set({ saved });
}

export function saveSettings(change: Partial<Settings>): Promise<void> {
  Object.assign(settings, change);
  announceChange();
  return chrome.storage.local.set({ settings });
}

/** Calls `listener` whenever something that the user can see has changed. */
export function onChange(listener: () => void): void {
  listeners.push(listener);
}

export function announceChange(): void {
  for (const listener of listeners) listener();
}

export function newBrowserId(): string {
  return crypto.randomUUID().slice(0, 8);
}

export function browserBrand(): { name: string; version: string } {
  type Hints = { userAgentData?: { brands: { brand: string; version: string }[] } };
  const brands = ((navigator as Hints).userAgentData?.brands ?? []).filter(
    ({ brand }) => !/^not.a.brand$/i.test(brand),
  );
  const best = brands.find(({ brand }) => brand !== 'Chromium') ?? brands[0];
  return { name: best?.brand.replace(/^(Google|Microsoft) /, '') ?? 'Chromium', version: best?.version ?? '' };
}
