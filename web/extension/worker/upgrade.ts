import { ignore } from './async';
import { run } from './store';

/** An upgrade rewrites the unpacked folder, which Chrome does not watch. A reload would forget borrowed tabs. */
export async function reloadIfUpgraded(): Promise<void> {
  const read = fetch('/manifest.json').then((response) => response.json() as Promise<chrome.runtime.Manifest>);
  const onDisk = await read.catch(ignore);
  const idle = run.held.size === 0 && run.stopped.size === 0;
  if (idle && onDisk && onDisk.version !== chrome.runtime.getManifest().version) chrome.runtime.reload();
}
