import { Zap } from 'lucide-react';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import type { SkillInfo } from '../../../protocol/skills';
import { text } from '../../shared/text';
import { useQuery } from '../state/queries';
import { show } from '../state/view';
import { Button } from '../ui/Button';
import { descriptionOf } from './description';
import { putInDraft } from './invocation';
import { matching } from './matching';

const MAX_SUGGESTED = 3;
const optionId = (index: number) => `skill-option-${index}`;

interface SkillMenu {
  /** Goes above the message: the menu while a name is being typed, or the skills that suit the page. */
  view: ReactNode;
  /** True if the menu took the key. */
  takesKey(event: KeyboardEvent): boolean;
  field: ComponentProps<'textarea'>;
}

export function useSkillMenu(conversation: string | null, draft: string, url: string | undefined): SkillMenu {
  const typed = /^\/[\p{L}\p{N}_-]*$/u.test(draft);
  const all = useQuery('skill.list', draft.startsWith('/') ? {} : null, typed).data?.skills;
  const suited = useQuery('skill.list', url ? { url } : null).data?.skills ?? [];
  // Both belong to the text that they were chosen for.
  const [[moved, setMoved], [closed, setClosed]] = [useState({ draft, index: 0 }), useState<string>()];

  const suits = ({ id }: SkillInfo) => Number(suited.some((skill) => skill.id === id));
  const enabled = (all ?? []).filter((skill) => skill.enabled).sort((left, right) => suits(right) - suits(left));
  const open = typed && !!all && closed !== draft;
  const options = open ? matching(enabled, draft) : [];
  const index = moved.draft === draft ? Math.min(moved.index, options.length - 1) : 0;
  const current = options[index];
  const pick = ({ name }: SkillInfo) => putInDraft(conversation, name);
  useEffect(() => void document.getElementById(optionId(index))?.scrollIntoView({ block: 'nearest' }), [index]);
  useEffect(() => setClosed((was) => (was === draft ? was : undefined)), [draft]);

  const takesKey = (event: KeyboardEvent) => {
    const { key } = event;
    if (!open || event.shiftKey) return false;
    // A name that is typed in full needs no completing, so Enter sends it.
    if (key === 'Escape') setClosed(draft);
    else if (!current || (key === 'Enter' && draft === `/${current.name}`)) return false;
    else if (key === 'Enter' || key === 'Tab') pick(current);
    else if (key === 'ArrowDown') setMoved({ draft, index: (index + 1) % options.length });
    else if (key === 'ArrowUp') setMoved({ draft, index: (index || options.length) - 1 });
    else return false;
    event.preventDefault();
    return true;
  };

  const named = enabled.find(({ name }) => draft.startsWith(`/${name} `));
  const view = open ? (
    <Menu options={options} current={current} onPick={pick} />
  ) : named ? (
    <Usage skill={named} />
  ) : (
    draft === '' && suited.length > 0 && <Suggestions skills={suited.slice(0, MAX_SUGGESTED)} onPick={pick} />
  );
  return {
    view,
    takesKey,
    field: current ? { 'aria-controls': 'skill-options', 'aria-activedescendant': optionId(index) } : {},
  };
}

interface MenuProps {
  options: SkillInfo[];
  current?: SkillInfo;
  onPick(skill: SkillInfo): void;
}

function Menu({ options, current, onPick }: MenuProps) {
  return (
    <div className="skill-menu">
      {options.length === 0 ? (
        <p className="muted small" role="status">
          {text('skillsNoMatch')}
        </p>
      ) : (
        <div id="skill-options" role="listbox" aria-label={text('skills')}>
          {options.map((skill, index) => (
            <button
              key={skill.id}
              id={optionId(index)}
              type="button"
              role="option"
              className="tab"
              aria-selected={skill === current}
              tabIndex={skill === current ? 0 : -1}
              onClick={() => onPick(skill)}
            >
              <span className="lines">
                <span className="clip">/{skill.name}</span>
                <span className="small muted clip">{descriptionOf(skill)}</span>
              </span>
            </button>
          ))}
        </div>
      )}
      <Button className="quiet" label="skillsManage" onClick={() => show('skills')} />
    </div>
  );
}

function Usage({ skill }: { skill: SkillInfo }) {
  const usage = skill.parameters.map(({ name, required }) => (required ? `${name}=…` : `[${name}=…]`)).join(' ');
  return <p className="muted small clip skill-usage">{usage || descriptionOf(skill)}</p>;
}

function Suggestions({ skills, onPick }: { skills: SkillInfo[]; onPick(skill: SkillInfo): void }) {
  return (
    <section className="attachments skill-suggestions" aria-label={text('skillsForPage')}>
      {skills.map((skill) => (
        <button key={skill.id} type="button" title={descriptionOf(skill)} onClick={() => onPick(skill)}>
          <Zap />
          <span className="clip">/{skill.name}</span>
        </button>
      ))}
    </section>
  );
}
