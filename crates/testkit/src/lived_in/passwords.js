// A password manager's content script. It keeps a frame in every page, and shows another under a field that has the
// focus, in a closed shadow root. `?manager=` in a page's address picks other habits that real ones have.
const habits = (new URLSearchParams(location.search).get('manager') ?? 'bar,menu').split(',');
const address = chrome.runtime.getURL('menu.html');

function newFrame() {
  const frame = document.createElement('iframe');
  if (!habits.includes('unnamed')) frame.src = address;
  return frame;
}

function load(frame) {
  if (habits.includes('unnamed')) frame.contentWindow.location.replace(address);
}

if (habits.includes('bar') && window === top) {
  const bar = newFrame();
  bar.id = 'passwords';
  bar.style = 'position: fixed; right: 0; bottom: 0; width: 20px; height: 20px';
  const keep = () => {
    if (bar.isConnected) return;
    document.documentElement.append(bar);
    load(bar);
    // The page is busy while the frame loads, so it learns late that the frame has arrived.
    if (habits.includes('busy')) for (const until = Date.now() + 700; Date.now() < until; );
  };
  keep();
  new MutationObserver(keep).observe(document.documentElement, { childList: true });
}

// Tabhand can set only an `iframe` aside.
if (habits.includes('object')) document.body.appendChild(document.createElement('object')).data = address;

if (habits.includes('stubborn')) {
  let frame = document.body.appendChild(newFrame());
  const renew = () => {
    if (!frame.hasAttribute('srcdoc')) return;
    frame.remove();
    frame = document.body.appendChild(newFrame());
  };
  new MutationObserver(renew).observe(document.body, { attributes: true, subtree: true });
}

if (habits.includes('menu')) {
  let menu;
  const show = (field) => {
    if (field.getRootNode().activeElement !== field) return;
    menu?.remove();
    const { left, bottom } = field.getBoundingClientRect();
    const frame = newFrame();
    menu = document.createElement('password-menu');
    menu.style = `position: fixed; z-index: 9999; left: ${left}px; top: ${bottom}px; width: 300px; height: 150px`;
    menu.attachShadow({ mode: 'closed' }).append(frame);
    document.body.append(menu);
    load(frame);
  };
  const onFocus = ({ target }) => {
    if (!target.matches?.('input')) return;
    if (habits.includes('slow')) setTimeout(show, 30, target);
    else show(target);
  };
  addEventListener('focusin', onFocus, true);
  addEventListener('focusout', () => menu?.remove(), true);
}
