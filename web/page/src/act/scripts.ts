// A page that its server drew takes input at once, and forgets it when its own script arrives and draws it anew.
import { quiet } from '../settle';

/** A script that has not come this long after the page was asked for is probably an advert's, and may never come. */
const PATIENCE = 6000;
const RECHECK = 25;

function isFetchingScript(): boolean {
  if (document.readyState === 'complete') return false;
  const isPending = ({ src, type, noModule }: HTMLScriptElement) =>
    /^https?:/.test(src) &&
    /^(|module|.*javascript)$/.test(type) &&
    !noModule &&
    performance.getEntriesByName(src).length === 0;
  return [...document.scripts].some(isPending);
}

/** False if a script is still on its way. */
export async function awaitScripts(ms: number): Promise<boolean> {
  if (!isFetchingScript()) return true;
  const deadline = Math.min(performance.now() + ms, PATIENCE);
  while (isFetchingScript() && performance.now() < deadline) await new Promise((done) => setTimeout(done, RECHECK));
  if (isFetchingScript()) return false;
  await quiet(Math.max(deadline - performance.now(), RECHECK));
  return true;
}
