/** Whether this browser shows notifications about conversations. */
export async function notificationsAreOn(): Promise<boolean> {
  return (await chrome.storage.local.get<{ notify: boolean }>({ notify: true })).notify;
}

export function setNotifications(notify: boolean): Promise<void> {
  return chrome.storage.local.set({ notify });
}
