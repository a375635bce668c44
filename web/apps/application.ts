// What the trials need to know of an application.
import type { Instance } from './setup/instance.ts';
import type { Packages } from './setup/packages.ts';
import type { Tabhand } from './tabhand.ts';

/** Of every account. The servers listen on loopback only. */
export const PASSWORD = 'made-up-Tide-7305';

export interface Application {
  name: string;
  packages: Packages;
  /** Fills the empty data folder. The result is kept, and each run starts from a copy of it. */
  prepare(instance: Instance): Promise<void>;
  /** Ends once the application answers. */
  start(instance: Instance): Promise<void>;
  signIn?(tabhand: Tabhand): Promise<void>;
  screens: Screen[];
  tasks: Task[];
}

export interface Screen {
  name: string;
  path: string;
  /** Words that are there once it has loaded. */
  shows: string;
  /** Steps to a screen that has no address. */
  reach?(tabhand: Tabhand): Promise<void>;
}

export interface Task {
  name: string;
  /** Does the work as an agent would, by the names in the view. A task that reads answers with what it read. */
  perform(tabhand: Tabhand, instance: Instance): Promise<unknown>;
  /** What the application's own data says afterwards. */
  truth(instance: Instance): Promise<unknown>;
  /** What the truth must be. Without it, the truth must be what `perform` read. */
  wanted?: unknown;
}
