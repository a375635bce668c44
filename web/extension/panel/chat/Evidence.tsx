// What the daemon itself saw. An agent's words appear here only beside the daemon's finding about them.
import {
  Check,
  CircleHelp,
  History,
  type LucideIcon,
  Shield,
  ShieldAlert,
  ShieldBan,
  ShieldCheck,
  X,
} from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Blocker, CheckState, Evidence, Verdict } from '../../../protocol/chat';
import { type TextKey, text } from '../../shared/text';
import type { Item } from '../state/journal';
import { Disclosure } from '../ui/Disclosure';
import { count, shortUrl } from '../ui/format';
import { WebLink } from '../ui/Markdown';
import type { Tone } from '../ui/Status';
import { wordCheck } from './wording';

export const VERDICTS: Record<Verdict, [LucideIcon, TextKey, Tone]> = {
  checks_passed: [ShieldCheck, 'verdictPassed', 'good'],
  some_checks_passed: [ShieldAlert, 'verdictSome', 'warn'],
  already_so: [Shield, 'verdictAlready', 'plain'],
  not_checked: [Shield, 'verdictNotChecked', 'plain'],
  blocked: [ShieldBan, 'verdictBlocked', 'warn'],
};

const CHECKS: Record<CheckState, [LucideIcon, TextKey, Tone]> = {
  passed: [Check, 'checkPassed', 'good'],
  held_before: [History, 'checkHeldBefore', 'warn'],
  failed: [X, 'checkFailed', 'bad'],
  outdated: [History, 'checkOutdated', 'warn'],
  missing: [CircleHelp, 'checkMissing', 'warn'],
};

const BLOCKERS: Record<Blocker, TextKey> = {
  login: 'blockedLogin',
  human_verification: 'blockedVerification',
  missing_input: 'blockedInput',
};

export function Checks({ verdict, evidence, items }: { verdict: Verdict; evidence?: Evidence | null; items: Item[] }) {
  const [Icon, label, tone] = VERDICTS[verdict];
  const { checks = [], requirements = [], blocked } = evidence ?? {};
  const cited = new Set(requirements.flatMap((requirement) => requirement.checks.map(({ id }) => id)));
  const others = checks.filter(({ id }) => !cited.has(id));
  const asked = (id: string) => {
    const check = checks.find((each) => each.id === id);
    const step = items.find((item) => item.kind === 'step' && item.number === check?.step);
    return step?.kind === 'step' && step.call.method === 'page.expect' ? wordCheck(step.call) : (check?.summary ?? id);
  };
  const row = ({ id, state }: { id: string; state: CheckState }) => (
    <CheckRow key={id} state={state} summary={asked(id)} />
  );
  const summary = (
    <span className={`row ${tone}`}>
      <Icon />
      {text(label)}
    </span>
  );
  return (
    <Disclosure className="verdict" summary={summary} open={verdict === 'blocked'}>
      <div className="stack tight small">
        {blocked && <p>{text(BLOCKERS[blocked])}</p>}
        {requirements.map((requirement) => (
          <div key={requirement.text}>
            <q>{requirement.text}</q>
            {requirement.checks.map(row)}
            {requirement.checks.length === 0 && <p className="warn">{text('noCheckCited')}</p>}
          </div>
        ))}
        {others.length > 0 && (
          <div>
            <p>{text('otherChecks')}</p>
            {others.map(row)}
          </div>
        )}
        {verdict === 'not_checked' ? (
          <p className="muted">{text('notCheckedBody')}</p>
        ) : (
          checks.length > 0 && <p className="muted">{text('verdictBody')}</p>
        )}
      </div>
    </Disclosure>
  );
}

function CheckRow({ state, summary }: { state: CheckState; summary: string }) {
  const [Icon, label, tone] = CHECKS[state];
  return (
    <p className="step">
      <Icon className={tone} />
      <span>
        <span className={tone}>{text(label)}</span> · {summary}
      </span>
    </p>
  );
}

const PAGES_IN_VIEW = 3;

export function Pages({ evidence }: { evidence?: Evidence | null }) {
  const rows: [TextKey, ReactNode][] = [];
  if (evidence) {
    const { sent_with: page, acted_on, pointed_at, unrecorded, more_pages } = evidence;
    if (page) rows.push(['sentWith', <Links key="" urls={[page.url]} />]);
    const note = unrecorded > 0 && text('notRecordedFor', count(unrecorded));
    if (acted_on.length > 0 || note) rows.push(['actedOn', [<Links key="" urls={acted_on} />, note]]);
    // The attached page is always read, which is no news.
    const others = pointed_at.filter((url) => url !== page?.url);
    if (others.length > 0) rows.push(['pointedAt', <Links key="" urls={others} />]);
    if (more_pages) rows.push(['more', text('seeSteps')]);
  } else {
    rows.push(['sentWith', text('notRecorded')], ['actedOn', text('notRecorded')]);
  }
  if (rows.length === 0) return null;
  return (
    <dl className="facts small">
      {rows.map(([label, value]) => (
        <Fragment key={label}>
          <dt>{text(label)}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Links({ urls }: { urls: string[] }) {
  const links = urls.map((url) => (
    <p className="clip" key={url}>
      <WebLink href={url}>{shortUrl(url)}</WebLink>
    </p>
  ));
  if (links.length <= PAGES_IN_VIEW) return links;
  return <Disclosure summary={text('pages', count(links.length))}>{links}</Disclosure>;
}
