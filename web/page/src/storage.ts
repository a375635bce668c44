// The document's local and session storage.
import type { StorageItem, UseStorage } from '../../protocol/inpage';
import { Refused } from './refusal';

export function useStorage({ area, clear, items }: UseStorage): StorageItem[] {
  try {
    const storage = area === 'local' ? localStorage : sessionStorage;
    if (clear) storage.clear();
    for (const { name, value } of items) storage.setItem(name, value);
    const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '');
    return names.sort().map((name) => ({ name, value: storage.getItem(name) ?? '' }));
  } catch (error) {
    // It is full, or the browser keeps it from this page.
    if (error instanceof DOMException) throw new Refused('value_rejected', `the storage refused: ${error.message}`);
    throw error;
  }
}
