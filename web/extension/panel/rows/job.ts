// The sheet that a skill is being run for, and the user's choices about it. It outlives the panel.
import * as blobs from 'idb-keyval';
import type { FileInput } from '../../../protocol/chat';
import type { RowsOptions, RowsStatus } from '../../../protocol/replay';
import { Refused } from '../../shared/daemon-client';
import { text } from '../../shared/text';
import { inThisBrowser } from '../state/context';
import { call } from '../state/daemon';
import { asInput, MAX_UPLOAD_MB } from '../state/files';
import { refresh } from '../state/queries';
import { KeptStore } from '../state/store';

const FILE_KEY = 'rows';

/** Where a parameter's values come from. */
export type Source = { column: string } | { value: string };

export interface Job {
  skill?: string;
  /** `version` is new each time that a file is picked, also the same one after it was mended. */
  file?: { name: string; version: string };
  sheet?: string;
  /** Absent until the columns have been matched by their names. */
  sources?: Record<string, Source | undefined>;
  allowEmpty?: boolean;
  keepGoing?: boolean;
  /** The run that was last started. */
  run?: string;
}

export const job = new KeptStore<Job>('rows', {});

/** A skill's rows count as run whatever their file is called, until the user begins another round. */
interface Round {
  number: number;
  /** The file that rows were last run from. */
  file?: string;
}

export const rounds = new KeptStore<Record<string, Round>>('rowRounds', {});

function editRound(change: (round: Round) => Round): void {
  const { skill = '' } = job.get();
  rounds.set({ ...rounds.get(), [skill]: change(rounds.get()[skill] ?? { number: 0 }) });
}

export function beginRound(): void {
  editRound(({ number }) => ({ number: number + 1 }));
  editJob({});
}

export function editJob(change: Job): void {
  job.set({ ...job.get(), run: undefined, ...change });
}

export function chooseSkill(skill: string): void {
  if (skill !== job.get().skill) editJob({ skill, sources: undefined });
}

export async function chooseFile(file: File): Promise<void> {
  if (file.size > MAX_UPLOAD_MB * 1e6) throw new Error(text('sheetTooLarge', String(MAX_UPLOAD_MB)));
  await blobs.set(FILE_KEY, await asInput(file));
  const isAnother = file.name !== job.get().file?.name;
  editJob({ file: { name: file.name, version: crypto.randomUUID() }, ...(isAnother && { sheet: undefined }) });
}

/** Whether the columns that were chosen, perhaps for another sheet, are all in this one. */
export function fits(sources: Job['sources'], headers: string[]): boolean {
  const isThere = (source?: Source) => !source || 'value' in source || headers.includes(source.column);
  return !!sources && Object.keys(sources).length > 0 && Object.values(sources).every(isThere);
}

export async function forgetJob(): Promise<void> {
  job.set({});
  await blobs.del(FILE_KEY);
}

export async function keptFile(): Promise<FileInput> {
  const file = await blobs.get<FileInput>(FILE_KEY);
  if (!file) throw new Error(text('sheetGone'));
  return file;
}

async function send(options: RowsOptions): Promise<RowsStatus> {
  const { skill = '', sheet } = job.get();
  const known_as = `panel ${rounds.get()[skill]?.number ?? 0}`;
  const file = await keptFile();
  return call('replay.rows', { skill, file, options: { sheet, known_as, ...options } }, inThisBrowser());
}

/** The columns whose names say which parameter they are for. */
export async function matchByName(): Promise<Record<string, Source>> {
  const { columns } = await send({ dry_run: true, keep_rest: true, allow_empty: true }).catch((error) =>
    error instanceof Refused ? { columns: {} } : Promise.reject(error),
  );
  return Object.fromEntries(Object.entries<string>(columns).map(([parameter, column]) => [parameter, { column }]));
}

function chosenOptions(): RowsOptions {
  const { sources = {}, allowEmpty, keepGoing } = job.get();
  const columns: Record<string, string> = {};
  const same: Record<string, string> = {};
  for (const [parameter, source] of Object.entries(sources)) {
    if (source && 'column' in source) columns[parameter] = source.column;
    else if (source) same[parameter] = source.value;
  }
  return { columns, arguments: same, allow_empty: allowEmpty, keep_going: keepGoing };
}

/** The daemon keeps each row's state on disk, so a check of the file gives it even after a restart. */
export async function readStatus(): Promise<RowsStatus> {
  const check = () => send({ ...chosenOptions(), dry_run: true });
  const { run } = job.get();
  if (!run) return check();
  return call('replay.rows_status', { id: run }).catch((error) =>
    error instanceof Refused ? check() : Promise.reject(error),
  );
}

/** Runs the rows that have not had their turn, and those in `again`. */
export async function startRows(again: number[] = []): Promise<void> {
  editJob({ run: (await send({ ...chosenOptions(), again })).id });
  editRound((round) => ({ ...round, file: job.get().file?.name }));
  refresh();
}

export async function readResults() {
  const [headers = [], ...rows] = (await send({ ...chosenOptions(), dry_run: true, with_results: true })).results ?? [];
  return { headers, rows };
}
