import type { ReactNode } from 'react';
import { Store } from './store';

/** A sheet that belongs to no screen, such as a question, or the cure for an error. */
export const overlay = new Store<ReactNode>(null);
