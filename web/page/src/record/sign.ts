// Tells the user that the page is being recorded. It takes no input, and has no text that a page's view would show.

const STYLE = `
  div { all: initial; position: fixed; inset: 0; z-index: 2147483647; border: 3px solid #c62828; pointer-events: none }
  div::after {
    content: '● ${navigator.language.startsWith('zh') ? 'Tabhand 正在录制' : 'Tabhand is recording'}';
    position: absolute; bottom: 0; left: 50%; translate: -50%; padding: 3px 12px; border-radius: 8px 8px 0 0;
    background: #c62828; color: white; font: 600 13px/1.5 system-ui, sans-serif; white-space: nowrap;
  }`;
/** The engine reminds us every two seconds. */
const FORGOTTEN_AFTER = 7000;

let host: HTMLElement | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

export function showSign(): void {
  if (window !== top || !document.body) return;
  if (!host) {
    host = document.createElement('tabhand-recording');
    host.ariaHidden = 'true';
    const [root, sheet] = [host.attachShadow({ mode: 'open' }), new CSSStyleSheet()];
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.append(document.createElement('div'));
  }
  if (!host.isConnected) document.documentElement.append(host);
  clearTimeout(timer);
  timer = setTimeout(hideSign, FORGOTTEN_AFTER);
}

export function hideSign(): void {
  host?.remove();
}
