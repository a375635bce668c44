/** A public key. It fixes the extension's id, which the native host and the daemon check. */
const KEY =
  'MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAwNfgSXlPWudPapRRlUFB7H3LcAdd76FOX8kaavyI47B7RPIz1UmsS0qI6/7FexZzbtrRThNo4G3YQjXHAiMupiSMxxBCd1qnKWa+ZsPK0kPviCfEFSispcWEYD9rnxS/HAV+HaFCMPKG6Whm4zyLyF2KnzLYCOAhbkP/7Nhj5tL+ZgYB3hWWXbw/gc3vIYH8rb+kkjs57ovEsBEdkFkuQUUS5ya+vVGbmsHwp15kleVU/LtA9nJm7v6KGQuGzzTDTHOJgydVb8wol21Cu+PaOHKEoh7GvSbHLxf3rj0o4kGkDLeBCVhzhxaYFQUpCpI25EGG5PTOCnZ14eorQLKJwwIDAQAB';

const ICONS = { 16: 'icons/16.png', 32: 'icons/32.png', 128: 'icons/128.png' };

/** On a Mac, Option with a letter types a character. */
const shortcut = (letter: string) => ({ default: `Alt+Shift+${letter}`, mac: `MacCtrl+Shift+${letter}` });

export function manifest(version: string): chrome.runtime.ManifestV3 {
  return {
    manifest_version: 3,
    name: 'Tabhand',
    description: '__MSG_description__',
    default_locale: 'en',
    // Chrome takes only numbers, so a pre-release suffix goes in the name.
    version: version.replace(/[-+].*/, ''),
    version_name: version,
    key: KEY,
    // An older one does not report a navigation from the address bar, which a recording would silently lose.
    minimum_chrome_version: '136',
    background: { service_worker: 'worker.js', type: 'module' },
    icons: ICONS,
    action: { default_icon: ICONS },
    // Whatever a model or a page writes, showing it fetches nothing.
    content_security_policy: {
      extension_pages:
        "script-src 'self'; object-src 'none'; img-src 'self' blob: data:; media-src blob:; frame-src 'none'",
    },
    side_panel: { default_path: 'panel.html' },
    commands: {
      _execute_action: { suggested_key: shortcut('H') },
      pick: { description: '__MSG_pickElements__', suggested_key: shortcut('E') },
      stop: { description: '__MSG_stopAll__', suggested_key: shortcut('S') },
    },
    permissions: [
      'alarms', // Wakes a worker that Chrome has ended.
      'contextMenus',
      'debugger',
      'declarativeNetRequestWithHostAccess', // Keeps a tab to its sites while the debugger is off.
      'downloads',
      'nativeMessaging',
      'notifications',
      'scripting',
      'sidePanel',
      'storage',
      'tabGroups',
      'tabs',
      'webNavigation', // The only event that names a popup's true opener.
    ],
    host_permissions: [
      // Without these, the pages that we open get no SameSite=Strict cookies.
      'http://*/*',
      'https://*/*',
      // To send a download to a paired daemon. Chrome's "Allow access to file URLs" switch governs it.
      'file:///*',
    ],
  };
}
