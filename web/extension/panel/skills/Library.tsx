import { CircleDot, Import, ListChecks, Plus } from 'lucide-react';
import { useState } from 'react';
import type { SkillDetail, SkillInfo, SkillSource } from '../../../protocol/skills';
import { type TextKey, text } from '../../shared/text';
import { call } from '../state/daemon';
import { useAction, useQuery } from '../state/queries';
import { show } from '../state/view';
import { Button } from '../ui/Button';
import { Unsaved } from '../ui/Form';
import { FailureText, Problem } from '../ui/Problem';
import { SearchBox } from '../ui/SearchBox';
import { descriptionOf } from './description';
import { draftOfSkill, Editor } from './Editor';
import { ImportSheet } from './ImportSheet';
import { matching } from './matching';
import { SkillView } from './SkillView';

const GROUPS: [TextKey, SkillSource[]][] = [
  ['skillsYours', ['written', 'imported']],
  ['skillsBuiltIn', ['builtin']],
  ['skillsExternal', ['external']],
];

export function Library() {
  const { data, error } = useQuery('skill.list', {});
  const [typed, setTyped] = useState('');
  const [shown, setShown] = useState<string>();
  const [editing, setEditing] = useState<SkillDetail | 'new'>();
  const [importing, setImporting] = useState(false);
  const opening = useAction();
  if (editing) return <Editor old={editing === 'new' ? undefined : editing} onDone={() => setEditing(undefined)} />;

  const found = matching(data?.skills ?? [], typed);
  const edit = (detail: SkillDetail) => {
    setShown(undefined);
    setEditing(detail);
  };
  return (
    <>
      <div className="row">
        <SearchBox value={typed} onChange={setTyped} />
      </div>
      <div className="row skill-tools">
        <Button icon={Plus} label="skillNew" onClick={() => setEditing('new')} />
        <Button icon={CircleDot} label="recordButton" onClick={() => show('recording')} />
        <Button icon={ListChecks} label="rowsButton" onClick={() => show('rows')} />
        <Button icon={Import} label="skillImport" onClick={() => setImporting(true)} />
      </div>
      <Unsaved title={text('skillNew')} draft={draftOfSkill()} onOpen={() => setEditing('new')} />
      {data?.skills.map(({ id, name }) => (
        <Unsaved
          key={id}
          title={`/${name}`}
          draft={draftOfSkill(id)}
          onOpen={() => opening.run(() => call('skill.get', { skill: id }).then(edit))}
        />
      ))}
      <Problem error={error ?? opening.error} />
      {data && typed && found.length === 0 && <p className="muted centered empty">{text('skillsNoMatch')}</p>}
      {data &&
        GROUPS.map(([title, sources]) => {
          const skills = found.filter(({ source }) => sources.includes(source));
          const invites = title === 'skillsYours' && !typed;
          if (skills.length === 0 && !invites) return null;
          return (
            <section key={title} aria-label={text(title)}>
              <h2 className="caption">{text(title)}</h2>
              {skills.length === 0 && <p className="muted skills-none">{text('skillsNone')}</p>}
              {skills.map((skill) => (
                <Row key={skill.id} skill={skill} onOpen={() => setShown(skill.id)} />
              ))}
            </section>
          );
        })}
      {data?.problems.map(({ folder, cause }) => (
        <FailureText
          key={folder}
          failure={{ code: 'invalid_skill', message: cause, hint: text('skillLeftOut', folder) }}
        />
      ))}
      {shown && <SkillView id={shown} onEdit={edit} onClose={() => setShown(undefined)} />}
      {importing && <ImportSheet onClose={() => setImporting(false)} />}
    </>
  );
}

function Row({ skill, onOpen }: { skill: SkillInfo; onOpen(): void }) {
  const marks: (TextKey | false)[] = [
    skill.author === 'agent' && 'skillByAgent',
    skill.auto_run && skill.enabled && 'skillAutomatic',
    !skill.enabled && 'skillDisabled',
  ];
  return (
    <div className="entry">
      <button type="button" className="tab" onClick={onOpen}>
        <span className="lines">
          <span className="row">
            <span className={skill.enabled ? 'clip' : 'clip muted'}>/{skill.name}</span>
            {marks.map(
              (mark) =>
                mark && (
                  <span key={mark} className="skill-mark">
                    {text(mark)}
                  </span>
                ),
            )}
          </span>
          <span className="small muted clamp">{descriptionOf(skill)}</span>
        </span>
      </button>
    </div>
  );
}
