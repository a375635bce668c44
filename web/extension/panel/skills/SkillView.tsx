import { Download, ListChecks, Pencil, Play, Repeat, Trash2 } from 'lucide-react';
import { Fragment, useState } from 'react';
import type { SkillDetail, SkillInfo, SwitchSkill } from '../../../protocol/skills';
import { type TextKey, text } from '../../shared/text';
import { ReplaySheet } from '../replay/ReplaySheet';
import { chooseSkill } from '../rows/job';
import { call } from '../state/daemon';
import { schedulesOfSkill } from '../state/dependents';
import { fromBase64, saveAs } from '../state/files';
import { change, useAction, useQuery } from '../state/queries';
import { openConversation, show } from '../state/view';
import { Button } from '../ui/Button';
import { confirmed } from '../ui/confirm';
import { Field } from '../ui/Form';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';
import { descriptionOf } from './description';
import { putInDraft } from './invocation';

interface Props {
  id: string;
  onEdit(detail: SkillDetail): void;
  onClose(): void;
}

export function SkillView({ id, onEdit, onClose }: Props) {
  const { data, error } = useQuery('skill.get', { skill: id });
  const action = useAction();
  const [replaying, setReplaying] = useState(false);
  if (!data) {
    return error === undefined ? null : (
      <Sheet title={text('skills')} onClose={onClose}>
        <Problem error={error} />
      </Sheet>
    );
  }
  const { skill, draft } = data;
  if (replaying) return <ReplaySheet key="replay" skill={skill} onClose={onClose} />;
  const flip = (which: Omit<SwitchSkill, 'skill'>) => action.run(() => change('skill.switch', { skill: id, ...which }));
  const download = async () => {
    const { path, base64 } = await call('skill.export', { skill: id });
    saveAs(path, await fromBase64(base64));
  };
  const remove = async () => {
    const lines = [text('deleteSkillBody'), await schedulesOfSkill(skill.name)];
    await confirmed({ title: text('deleteSkillTitle', skill.name), lines, yes: 'delete' });
    await change('skill.delete', { skill: id });
    onClose();
  };
  const forEachRow = () => {
    chooseSkill(skill.name);
    show('rows');
  };
  const use = () => {
    putInDraft(null, skill.name);
    openConversation(null);
  };
  const hasPages = skill.url_patterns.length + skill.sites.length > 0;
  return (
    <Sheet title={`/${skill.name}`} onClose={onClose}>
      <p>{descriptionOf(skill)}</p>
      {skill.warnings.map((warning) => (
        <p key={warning} className="warn small">
          {warning}
        </p>
      ))}
      <Facts detail={data} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, so a keyboard must reach it. */}
      <section className="verbatim" tabIndex={0} aria-label={text('skillTemplate')}>
        {draft.template}
      </section>
      <Field
        label="skillEnabled"
        name="enabled"
        type="checkbox"
        checked={skill.enabled}
        onChange={({ target }) => flip({ enabled: target.checked })}
      />
      {hasPages && (
        <Field
          label="skillAutoRun"
          help="skillAutoRunHelp"
          name="auto_run"
          type="checkbox"
          checked={skill.auto_run}
          onChange={({ target }) => flip({ auto_run: target.checked })}
        />
      )}
      <Problem error={action.error} />
      <div className="actions">
        {!skill.read_only && (
          <IconButton icon={Trash2} label={text('deleteEllipsis')} onClick={() => action.run(remove)} />
        )}
        <IconButton icon={Download} label={text('skillExport')} onClick={() => action.run(download)} />
        <span className="grow" />
        {!skill.read_only && <Button icon={Pencil} label="skillEdit" onClick={() => onEdit(data)} />}
        <Button
          icon={Play}
          label="skillUse"
          className={skill.has_steps ? undefined : 'primary'}
          unavailable={!skill.enabled && 'skillIsOff'}
          onClick={use}
        />
      </div>
      {skill.has_steps && skill.enabled && (
        <>
          <Button icon={Repeat} label="replay" className="primary" onClick={() => setReplaying(true)} />
          <Button icon={ListChecks} label="forEachRow" onClick={forEachRow} />
        </>
      )}
    </Sheet>
  );
}

function Facts({ detail: { skill, files } }: { detail: SkillDetail }) {
  const facts: [TextKey, string | null | undefined][] = [
    ['skillFrom', origin(skill)],
    ['skillParameters', skill.parameters.map(({ name }) => name).join(', ')],
    [
      'skillTools',
      skill.tools &&
        (skill.tools.length > 0 ? text('skillSomeTools', String(skill.tools.length)) : text('skillNoTools')),
    ],
    ['skillSites', skill.sites.join(', ')],
    ['skillPages', skill.url_patterns.join(', ')],
    ['filesTitle', files.join(', ')],
  ];
  return (
    <dl className="facts small">
      {facts.map(
        ([label, fact]) =>
          fact && (
            <Fragment key={label}>
              <dt>{text(label)}</dt>
              <dd className={label === 'filesTitle' ? 'clamp' : undefined}>{fact}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

function origin({ author, source, location }: SkillInfo): string {
  if (author === 'agent') return text('skillFromAgent');
  if (source === 'builtin') return 'Tabhand';
  return location ?? text(source === 'imported' ? 'skillFromImport' : 'skillFromYou');
}
