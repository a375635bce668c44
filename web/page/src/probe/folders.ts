// Makes files that we built look like those of a chosen folder. Only the page's own world can say so to the page.
import { FOLDER } from './channel';

/** Each file is named by its path, as a form sends it. The page's scripts expect the path in another property. */
function splitPaths(event: Event): void {
  if (!(event instanceof DragEvent)) return;
  for (const file of event.dataTransfer?.files ?? []) {
    const path = file.name;
    const name = path.slice(path.lastIndexOf('/') + 1);
    Object.defineProperties(file, { webkitRelativePath: { value: path }, name: { value: name } });
  }
  event.preventDefault();
}

export function watchBuiltFolders(signal: AbortSignal): void {
  addEventListener(FOLDER, splitPaths, { capture: true, signal });
}
