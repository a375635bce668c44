// The user can withhold an extension's access to sites. Chrome then leaves SameSite=Strict cookies out of the pages
// that we open, and a site that sees none may replace the user's session.
import { ignore } from './async';

const WEB = ['http://*/*', 'https://*/*'];

/** A redirect may lead anywhere, so access to some sites is not enough. */
export function hasSiteAccess(): Promise<boolean> {
  return chrome.permissions.contains({ origins: WEB });
}

let wasGranted = true;

/** As last heard. */
export function isSiteAccessWithheld(): boolean {
  return !wasGranted;
}

export async function refreshSiteAccess(): Promise<void> {
  wasGranted = await hasSiteAccess();
}

export function watchSiteAccess(): void {
  for (const change of [chrome.permissions.onAdded, chrome.permissions.onRemoved]) {
    change.addListener(() => void refreshSiteAccess().catch(ignore));
  }
}
