/** Brings the keyboard back from the page, so that the user can go on to say what should change. */
export async function focusComposer(): Promise<void> {
  const { id, type } = await chrome.windows.getCurrent();
  if (id !== undefined && type !== 'normal') await chrome.windows.update(id, { focused: true });
  else if (!document.hasFocus()) await focusSidePanel();
  document.getElementById('message')?.focus();
}

/** A side panel's own `focus()` does nothing, but the debugger can move the focus to it. */
async function focusSidePanel(): Promise<void> {
  // Every window's panel has the same address, so this one takes another for a moment.
  const [usual, own] = [location.href, new URL(`#${crypto.randomUUID()}`, location.href).href];
  history.replaceState(null, '', own);
  const targets = await chrome.debugger.getTargets().finally(() => history.replaceState(null, '', usual));
  const panel = { targetId: targets.find(({ url }) => url === own)?.id };
  await chrome.debugger.attach(panel, '1.3');
  await chrome.debugger.sendCommand(panel, 'Page.bringToFront').finally(() => chrome.debugger.detach(panel));
}
