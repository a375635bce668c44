// The screen on which a skill is run once for each row of a sheet.
import { CircleDot, FileSpreadsheet, X } from 'lucide-react';
import { useRef, useState } from 'react';
import type { RowsStatus } from '../../../protocol/replay';
import type { SkillInfo } from '../../../protocol/skills';
import { text } from '../../shared/text';
import { useDroppedFiles } from '../composer/Attachments';
import { call } from '../state/daemon';
import { SHEET_TYPES } from '../state/files';
import { useAction, useAnswer, useBeat, useQuery } from '../state/queries';
import { useStore } from '../state/store';
import { show } from '../state/view';
import { Button } from '../ui/Button';
import { confirmedRemoval } from '../ui/confirm';
import { Select } from '../ui/Form';
import { count } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import {
  chooseFile,
  chooseSkill,
  editJob,
  fits,
  forgetJob,
  job,
  keptFile,
  matchByName,
  readStatus,
  rounds,
} from './job';
import { Matching } from './Matching';
import { Progress } from './Progress';

const READ_EVERY_MS = 700;

export function Rows() {
  const { skill: name, file, sheet, sources, allowEmpty, run } = useStore(job);
  const round = useStore(rounds)[name ?? ''];
  const library = useQuery('skill.list', {});
  const skills = library.data?.skills.filter((each) => each.has_steps && each.enabled && !isWatchSkill(each));
  const skill = skills?.find((each) => each.name === name);

  const content = useAnswer(file ? `${file.version} ${sheet}` : null, async () =>
    call('chat.read_sheet', { file: await keptFile(), sheet }),
  );
  useAnswer(skill && content.data ? JSON.stringify([name, content.data.headers]) : null, async (signal) => {
    if (fits(job.get().sources, content.data?.headers ?? [])) return;
    const matched = await matchByName();
    if (!signal.aborted) editJob({ sources: matched });
  });
  const isMatched =
    !!skill && !!sources && skill.parameters.every((each) => sources[each.name] || !needsSource(skill, each.name));
  const [isRunning, setRunning] = useState(false);
  const status = useAnswer<RowsStatus>(
    isMatched && content.data ? JSON.stringify([name, file, sheet, sources, allowEmpty, round?.number]) : null,
    readStatus,
    `${run} ${useBeat(READ_EVERY_MS, isRunning)}`,
  );
  if (isRunning !== !!status.data?.running) setRunning(!isRunning);

  if (!skills) return <Problem error={library.error} />;
  if (skills.length === 0) return <NoSkillYet />;
  return (
    <>
      {isRunning ? (
        <p className="muted">{text('rowsOf', `/${name}`, file?.name ?? '')}</p>
      ) : (
        <>
          <p className="muted">{text('rowsIntro')}</p>
          <Select
            label="scheduleSkill"
            name="skill"
            value={skill?.name ?? ''}
            onChange={({ target }) => chooseSkill(target.value)}
          >
            {!skill && <option value="">{text('choose')}</option>}
            {skills.map((each) => (
              <option key={each.id}>{each.name}</option>
            ))}
          </Select>
          <SheetPicker name={file?.name} rows={content.data?.rows.length} />
          {content.data && content.data.sheets.length > 1 && (
            <Select
              label="whichSheet"
              name="sheet"
              value={content.data.sheet}
              onChange={({ target }) => editJob({ sheet: target.value })}
            >
              {content.data.sheets.map((each) => (
                <option key={each}>{each}</option>
              ))}
            </Select>
          )}
          {skill && content.data && sources && <Matching skill={skill} content={content.data} />}
        </>
      )}
      <Problem error={content.error ?? status.error} />
      {status.data ? (
        <Progress status={status.data} content={content.data} ranFrom={round?.file} />
      ) : (
        <div className="actions">
          <Button
            label="rowsStart"
            className="primary"
            unavailable={
              content.error || status.error
                ? 'rowsNeedMending'
                : !skill || !content.data
                  ? 'rowsNeedSheet'
                  : isMatched
                    ? 'loading'
                    : 'rowsNeedColumns'
            }
          />
        </div>
      )}
    </>
  );
}

/** A recorded value is used only if the user says so. A script's optional parameter may stay without one. */
function needsSource({ has_script, parameters }: SkillInfo, name: string): boolean {
  return !has_script || parameters.some((each) => each.name === name && (each.required || each.default != null));
}

/** A watch keeps its steps as a skill, which takes no values. */
function isWatchSkill({ name, parameters }: SkillInfo): boolean {
  return name.startsWith('watch-') && parameters.length === 0;
}

function NoSkillYet() {
  return (
    <>
      <p>{text('rowsIntro')}</p>
      <p className="muted">{text('rowsNoSkill')}</p>
      <Button icon={CircleDot} label="recording" className="primary" onClick={() => show('recording')} />
    </>
  );
}

function SheetPicker({ name, rows }: { name?: string; rows?: number }) {
  const picker = useRef<HTMLInputElement>(null);
  const { run, error } = useAction();
  const take = ([file]: File[]) => file && run(() => chooseFile(file));
  const isDragging = useDroppedFiles(take);
  return (
    <>
      <input
        ref={picker}
        type="file"
        accept={SHEET_TYPES.join()}
        hidden
        onChange={({ target }) => {
          void take([...(target.files ?? [])]);
          target.value = '';
        }}
      />
      <div className={isDragging ? 'file dragging' : 'file'}>
        <button type="button" className="tab" onClick={() => picker.current?.click()}>
          <FileSpreadsheet />
          <span className="lines">
            <span className="clip">{name ?? text('pickSheet')}</span>
            <span className="muted small">
              {rows === undefined ? text('sheetKinds') : text('pickAnotherSheet', count(rows))}
            </span>
          </span>
        </button>
        {name && (
          <IconButton
            icon={X}
            label={text('removeNamed', name)}
            onClick={() => run(() => confirmedRemoval(name, text('sheetGoes')).then(forgetJob))}
          />
        )}
      </div>
      <Problem error={error} />
    </>
  );
}

/** The way back to rows that are being run, or that have stopped part way, from any other screen. */
export function RowsNotice() {
  const { run: id } = useStore(job);
  const [isRunning, setRunning] = useState(false);
  const { data } = useQuery(
    'replay.rows_status',
    id ? { id, counts_only: true } : null,
    useBeat(2 * READ_EVERY_MS, isRunning),
  );
  if (isRunning !== !!data?.running) setRunning(!isRunning);
  if (!data?.running && !data?.counts.pending) return null;
  return (
    <div className="card row">
      <p className={data.running ? 'status busy grow' : 'grow'}>{text('rowsLeft', count(data.counts.pending))}</p>
      <Button label="recordShow" onClick={() => show('rows')} />
      {!data.running && <IconButton icon={X} label={text('close')} onClick={() => editJob({})} />}
    </div>
  );
}
