import type { Extent, SiteNeed, Subject } from '../../../protocol/chat';
import { type TextKey, text } from '../../shared/text';
import { Button } from '../ui/Button';

const NEEDS: Record<SiteNeed, TextKey> = {
  open: 'siteNeedOpen',
  follow: 'siteNeedFollow',
  read_tab: 'siteNeedReadTab',
  use_tab: 'siteNeedUseTab',
  frame: 'siteNeedFrame',
};

interface Props {
  question: Extract<Subject, { type: 'site' }>;
  url: string | null | undefined;
  busy: boolean;
  /** With no extent, the answer is no. */
  onAnswer(extent?: Extent): void;
}

/** The question about a site that the user did not name. */
export function SiteCard({ question, url, busy, onAnswer }: Props) {
  const { site, need = 'open', from, said } = question;
  const button = (label: TextKey, extent?: Extent, className?: string) => (
    <Button label={label} className={className} busy={busy} onClick={() => onAnswer(extent)} />
  );
  return (
    <section className="card attention site-question" role="alert">
      <h2>{text('siteTitle', site)}</h2>
      <p>{text(question.private ? 'sitePrivate' : 'siteUnnamed')}</p>
      <dl className="small">
        <Fact label={NEEDS[need]} value={url} />
        <Fact label="siteFrom" value={from} />
        <Fact label="siteSaid" value={said} />
      </dl>
      <div className="answers">
        {button('siteConversation', 'conversation', 'primary')}
        {button('siteAlways', 'always')}
        {button(question.private ? 'siteEveryPrivate' : 'siteEvery', 'every_site')}
        {button('siteNo')}
      </div>
    </section>
  );
}

function Fact({ label, value }: { label: TextKey; value: string | null | undefined }) {
  if (!value) return null;
  return (
    <>
      <dt className="muted">{text(label)}</dt>
      <dd className="clamp" title={value}>
        {value}
      </dd>
    </>
  );
}
