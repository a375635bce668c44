// What the user has entered in each form and not saved, by the form's name and the field's.
import { KeptStore, Store, useStore } from './store';

export type Typed = Record<string, unknown>;

export interface FormDraft {
  stored: Store<Typed>;
  /** For keys and passwords. It is never written anywhere, so it lasts only while the panel is open. */
  inMemory: Store<Typed>;
}

const drafts = new Map<string, FormDraft>();

export function typedIn(form: string): FormDraft {
  const draft = drafts.get(form) ?? {
    stored: new KeptStore<Typed>(`typed:${form}`, {}),
    inMemory: new Store<Typed>({}),
  };
  drafts.set(form, draft);
  return draft;
}

export function allTypedIn(form: string): Typed {
  const { stored, inMemory } = typedIn(form);
  return { ...stored.get(), ...inMemory.get() };
}

export function forgetTyped(form: string): void {
  for (const store of Object.values(typedIn(form))) store.set({});
}

export function useHasTyped(form: string): boolean {
  const { stored, inMemory } = typedIn(form);
  return Object.keys({ ...useStore(stored), ...useStore(inMemory) }).length > 0;
}

/** Like `useState`, for a choice that belongs to a form but is made in none of its fields. */
export function useTyped<T>(form: string, name: string, usual: T): [T, (value: T) => void] {
  const { stored } = typedIn(form);
  const value = useStore(stored)[name] as T | undefined;
  return [value ?? usual, (next) => stored.set({ ...stored.get(), [name]: next })];
}
