// Only in `npm run dev`: follows the builds that it writes into the extension's folder.
const POLL_MS = 400;

const read = (path: string) => fetch(path, { cache: 'no-store' }).then((response) => response.text());
const look = () => Promise.all(['/build-stamp', '/build-stamp-worker'].map(read));
const [page, worker] = await look();

setInterval(async () => {
  const [newPage, newWorker] = await look().catch(() => []);
  // Chrome reads the worker, the manifest and the strings only when it loads the extension.
  if (newWorker && newWorker !== worker) chrome.runtime.reload();
  else if (newPage && newPage !== page) location.reload();
}, POLL_MS);

export {};
