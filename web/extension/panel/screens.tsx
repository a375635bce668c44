import { CalendarClock, type LucideIcon, Zap } from 'lucide-react';
import type { ComponentType } from 'react';
import type { PanelState } from '../shared/panel-port';
import type { TextKey } from '../shared/text';
import { History } from './history/History';
import { Recording } from './replay/Recording';
import { Rows } from './rows/Rows';
import { Schedules } from './schedules/Schedules';
import { Settings } from './settings/Settings';
import { Library } from './skills/Library';

export interface Entry {
  title: TextKey;
  Body: ComponentType<{ state: PanelState }>;
  /** Gives it a button in the header, except in an open conversation, whose title needs the room. */
  icon?: LucideIcon;
}

/** The screens that cover the chat. `show(name)` opens one, under a header with its title and a way back. */
export const SCREENS = {
  skills: { title: 'skills', Body: Library, icon: Zap },
  history: { title: 'history', Body: History },
  schedules: { title: 'schedules', Body: Schedules, icon: CalendarClock },
  recording: { title: 'recording', Body: Recording },
  rows: { title: 'rows', Body: Rows },
  settings: { title: 'settings', Body: Settings },
} satisfies Record<string, Entry>;

export type Screen = 'chat' | keyof typeof SCREENS;
