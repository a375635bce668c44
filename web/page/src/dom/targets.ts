// The `target` of a link, a form or `window.open`.

/** Whether loading into this name needs another window. */
export function opensWindow(name: string): boolean {
  if (/^(|_self|_parent|_top)$/i.test(name)) return false;
  return /^_blank$/i.test(name) || (name !== window.name && !hasFrame(top ?? window, name));
}

/** A window of any origin shows its frames, by number and by name. */
function hasFrame(view: Window, name: string): boolean {
  const frames = Array.from({ length: view.length }, (_, index) => view[index]);
  return frames.some((frame) => frame && (frame === frameNamed(view, name) || hasFrame(frame, name)));
}

function frameNamed(view: Window, name: string): unknown {
  try {
    return Reflect.get(view, name);
  } catch {
    // It is of another origin, and has no such frame.
    return undefined;
  }
}
