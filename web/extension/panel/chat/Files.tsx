import { Download, File, FileImage, FileWarning, Video as VideoIcon } from 'lucide-react';
import { Fragment, useEffect, useState } from 'react';
import type { CopyState, FileReport, KeptFile, Video } from '../../../protocol/chat';
import { type TextKey, text } from '../../shared/text';
import { readKept, SHEET_TYPES, saveAs, useBlobUrl, useKept } from '../state/files';
import { refresh, useAction, useQuery } from '../state/queries';
import { Button } from '../ui/Button';
import { DataTable } from '../ui/DataTable';
import { Disclosure } from '../ui/Disclosure';
import { count, size } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Scrollable } from '../ui/Markdown';
import { Problem } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';
import { ROWS_IN_SHEET } from './Collected';

const COPIES: Record<CopyState, TextKey> = {
  available: 'fileAvailable',
  unavailable: 'fileUnavailable',
  not_kept: 'fileNotKept',
};
const FILES_IN_VIEW = 4;
const PREVIEW_BYTES = 20_000;

/** The daemon verifies each copy when it is asked, so this shows their state now. */
export function Files({ id, request, stamp }: { id: string; request: number; stamp: string }) {
  const { data, error } = useQuery('chat.files', { id, request }, stamp);
  const rows = (data?.files ?? [])
    .filter(({ step }) => step != null)
    .map((report) => <FileRow key={`${report.step} ${report.file.digest}`} id={id} report={report} />);
  return (
    <div className="stack tight">
      {rows.length > FILES_IN_VIEW ? (
        <Disclosure className="stack tight" summary={text('files', count(rows.length))}>
          {rows}
        </Disclosure>
      ) : (
        rows
      )}
      <Problem error={error} />
    </div>
  );
}

function FileRow({ id, report }: { id: string; report: FileReport }) {
  const { file, kept } = report;
  const [open, setOpen] = useState(false);
  const trouble = kept !== 'available' ? text(COPIES[kept]) : file.type_match === 'differs' && typeFinding(report);
  const Icon = trouble ? FileWarning : file.mime.startsWith('image/') ? FileImage : File;
  return (
    <>
      <SaveRow id={id} file={file} saveable={kept === 'available'}>
        <button type="button" className="tab" aria-haspopup="dialog" onClick={() => setOpen(true)}>
          <Icon />
          <span className="lines">
            <span className="clip">{file.name}</span>
            <span className={`small ${trouble ? 'warn' : 'muted'}`}>{trouble || size(file.bytes)}</span>
          </span>
        </button>
      </SaveRow>
      {open && (
        <Sheet title={file.name} onClose={() => setOpen(false)}>
          {kept === 'available' && <Preview id={id} file={file} asText={file.type_match === 'differs'} />}
          <Findings report={report} />
        </Sheet>
      )}
    </>
  );
}

function SaveRow(props: { id: string; file: KeptFile; saveable: boolean; children: React.ReactNode }) {
  const { id, file, saveable, children } = props;
  const action = useAction();
  const save = async () => saveAs(file.name, await readKept(id, file.digest).finally(refresh));
  return (
    <>
      <div className="file">
        {children}
        {saveable && (
          <IconButton icon={Download} label={text('saveNamed', file.name)} onClick={() => action.run(save)} />
        )}
      </div>
      <Problem error={action.error} />
    </>
  );
}

function typeFinding({ file: { type_match, mime, found } }: FileReport): string {
  if (type_match === 'differs') return text('typeDiffers', mime, found ?? '?');
  return type_match === 'matches' ? text('typeMatches', mime) : text('typeUnknown');
}

function Findings({ report }: { report: FileReport }) {
  const { kept, checked_for, delivered } = report;
  return (
    <dl className="facts small">
      <dt>{text('keptCopy')}</dt>
      <dd>{text(COPIES[kept])}</dd>
      <dt>{text('fileType')}</dt>
      <dd>{typeFinding(report)}</dd>
      <dt>{text('fileFit')}</dt>
      <dd>{checked_for.length > 0 ? text('checkedFor', checked_for.join('; ')) : text('verdictNotChecked')}</dd>
      {delivered.map(({ path, state }) => (
        <Fragment key={path}>
          <dt>{text('deliveredCopy')}</dt>
          <dd>{`${text(COPIES[state])} · ${path}`}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Preview({ id, file, asText }: { id: string; file: KeptFile; asText?: boolean }) {
  const { blob, error } = useKept(id, file.digest);
  const url = useBlobUrl(blob);
  if (!blob || !url) return error ? <Problem error={error} /> : <p className="muted">{text('loading')}</p>;
  if (asText) return <TextPreview blob={blob} />;
  if (SHEET_TYPES.some((ending) => file.name.toLowerCase().endsWith(ending)))
    return <SheetPreview id={id} file={file} blob={blob} />;
  if (blob.type.startsWith('image/')) return <img className="preview" src={url} alt={file.name} />;
  if (blob.type.startsWith('video/')) return <video className="preview" src={url} controls autoPlay muted />;
  if (blob.type === 'application/pdf') return <Button label="openInTab" onClick={() => chrome.tabs.create({ url })} />;
  return <TextPreview blob={blob} />;
}

function SheetPreview({ id, file, blob }: { id: string; file: KeptFile; blob: Blob }) {
  const { data, error } = useQuery('chat.read_sheet', { id, file: { kept: file.digest } });
  if (error) return <TextPreview blob={blob} />;
  return data && <DataTable table={data} most={ROWS_IN_SHEET} />;
}

function TextPreview({ blob }: { blob: Blob }) {
  const [start, setStart] = useState('');
  useEffect(() => void blob.slice(0, PREVIEW_BYTES).text().then(setStart), [blob]);
  if (start.includes('\0')) return <p className="muted">{text('noPreview')}</p>;
  return <Scrollable className="verbatim">{blob.size > PREVIEW_BYTES ? `${start}…` : start}</Scrollable>;
}

export function VideoRow({ id, video }: { id: string; video: Video }) {
  const [open, setOpen] = useState(false);
  if (video.state !== 'ready') {
    return (
      <p className={`step ${video.state === 'failed' ? 'bad' : 'muted'}`}>
        <VideoIcon />
        {video.state === 'failed'
          ? text('videoFailed', video.reason)
          : text(video.state === 'recording' ? 'videoRecording' : 'videoProcessing')}
      </p>
    );
  }
  return (
    <SaveRow id={id} file={video.file} saveable>
      <button type="button" className="tab" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <VideoIcon />
        <span className="lines">
          <span>{text('playVideo')}</span>
          <span className="small muted">
            {[size(video.file.bytes), video.cut && text('videoCut')].filter(Boolean).join(' · ')}
          </span>
        </span>
      </button>
      {open && (
        <Sheet title={video.file.name} onClose={() => setOpen(false)}>
          <Preview id={id} file={video.file} />
        </Sheet>
      )}
    </SaveRow>
  );
}
