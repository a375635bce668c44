import { BellRing, CircleDot, FileText, ListChecks, type LucideIcon, Paperclip, ScanSearch, Table } from 'lucide-react';
import type { PanelState } from '../../shared/panel-port';
import { type TextKey, text } from '../../shared/text';
import { Composer } from '../composer/Composer';
import { Frame } from '../Frame';
import { OutsideSessions } from '../history/Sessions';
import { Picks } from '../picker/Picks';
import { editDraft, prefill } from '../state/drafts';
import { useFrontPage } from '../state/front-page';
import { useQuery } from '../state/queries';
import { notice, show } from '../state/view';
import { Button } from '../ui/Button';
import { Problem } from '../ui/Problem';
import { FirstRun } from './FirstRun';

const ON_A_PAGE: [TextKey, LucideIcon][] = [
  ['suggestSummary', FileText],
  ['suggestTable', Table],
];
const WITHOUT_A_PAGE: [TextKey, LucideIcon][] = [['suggestLookUp', ScanSearch]];

/** A conversation that has no message yet. */
export function Start({ state }: { state: PanelState }) {
  const settings = useQuery('settings.get', {});
  const providers = useQuery('provider.list', {});
  const defaults = settings.data?.defaults ?? {};
  const known = state.status.kind === 'connected' && settings.data && providers.data;
  const ready = defaults.agent || providers.data?.providers.length;
  return (
    <Frame title="Tabhand" state={state}>
      <div className="page">
        <OutsideSessions state={state} />
        {state.status.kind === 'connected' && <Problem error={settings.error ?? providers.error} />}
        {known && (ready ? <Welcome /> : <FirstRun />)}
      </div>
      {known && ready ? (
        <div className="dock">
          <Composer defaults={defaults} state={state} />
        </div>
      ) : (
        <div className="dock">
          <Picks words="" />
        </div>
      )}
    </Frame>
  );
}

function Welcome() {
  const page = useFrontPage();
  const suggest = (task: TextKey) => {
    if (page) editDraft(null, { page: true });
    prefill(null, text(task));
  };
  const watch = () => {
    suggest(page ? 'watchPageMessage' : 'watchSiteMessage');
    notice.set(text('watchHowTo'));
  };
  const pickFile = () => document.querySelector<HTMLElement>('.composer [type=file]')?.click();
  return (
    <section className="welcome">
      <img src="/icons/128.png" alt="" width="44" height="44" />
      <h2>{text('welcomeTitle')}</h2>
      <p className="muted">{text('welcomeBody')}</p>
      <div className="stack tight">
        {(page ? ON_A_PAGE : WITHOUT_A_PAGE).map(([task, icon]) => (
          <Button key={task} className="suggestion" icon={icon} label={task} onClick={() => suggest(task)} />
        ))}
        <Button className="suggestion" icon={BellRing} label="suggestWatch" onClick={watch} />
        <Button className="suggestion" icon={Paperclip} label="suggestFile" onClick={pickFile} />
        <Button className="suggestion" icon={ListChecks} label="suggestRows" onClick={() => show('rows')} />
        <Button className="suggestion" icon={CircleDot} label="suggestRecord" onClick={() => show('recording')} />
      </div>
    </section>
  );
}
