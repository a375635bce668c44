import { FileText, Globe, Plus, Video, X } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import type { TabView } from '../../shared/panel-port';
import { text } from '../../shared/text';
import type { Draft } from '../state/drafts';
import { isImage, MAX_UPLOAD_MB, useBlobUrl } from '../state/files';
import { Button } from '../ui/Button';
import { hostOf } from '../ui/format';
import { IconButton } from '../ui/IconButton';

const MAX_IMAGES = 5;
const MAX_OTHER_FILES = 20;

/** All or none, so that the user never has to work out which were left behind. */
export async function withFiles(before: () => File[], added: File[]): Promise<File[]> {
  for (const file of added) {
    // A folder that is dropped looks like a file until it is read.
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => Promise.reject(new Error(text('notAFile', file.name))));
  }
  const files = [...before(), ...added];
  const images = files.filter(isImage).length;
  const isTooLarge = files.reduce((sum, { size }) => sum + size, 0) > MAX_UPLOAD_MB * 1e6;
  if (isTooLarge || images > MAX_IMAGES || files.length - images > MAX_OTHER_FILES) {
    throw new Error(text('tooManyFiles', String(MAX_IMAGES), String(MAX_OTHER_FILES), String(MAX_UPLOAD_MB)));
  }
  // A copy, since the browser refuses to read a picked file once it has been saved again or moved.
  const copy = async (file: File) => new File([await file.arrayBuffer()], file.name, { type: file.type });
  const copies = await Promise.all(added.map(copy));
  return [...before(), ...copies];
}

/** Takes files dropped anywhere in the panel, and says whether some are over it. */
export function useDroppedFiles(onFiles: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setDragging(event.type === 'dragover');
    if (event.type === 'drop') onFiles([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const abort = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, (event) => handle(event), abort);
    return () => abort.abort();
  }, []);
  return dragging;
}

interface Props {
  draft: Draft;
  page?: TabView;
  attached: boolean;
  onEdit(change: Partial<Draft>): void;
}

export function Attachments({ draft: { files, record }, page, attached, onEdit }: Props) {
  return (
    <div className="attachments">
      {page && attached && (
        <span className="chip" title={page.url}>
          <Globe />
          <span className="clip">{page.title || hostOf(page.url)}</span>
          <IconButton icon={X} label={text('detachPage')} onClick={() => onEdit({ page: false })} />
        </span>
      )}
      {page && !attached && (
        <Button className="chip offer" icon={Plus} label="attachPage" onClick={() => onEdit({ page: true })} />
      )}
      {record && (
        <span className="chip">
          <Video />
          <span>{text('record')}</span>
          <IconButton icon={X} label={text('doNotRecord')} onClick={() => onEdit({ record: false })} />
        </span>
      )}
      {files.map((file, index) => (
        <FileChip key={index} file={file} onRemove={() => onEdit({ files: files.toSpliced(index, 1) })} />
      ))}
    </div>
  );
}

function FileChip({ file, onRemove }: { file: File; onRemove(): void }) {
  const url = useBlobUrl(isImage(file) ? file : undefined);
  return (
    <span className="chip">
      {url && isImage(file) ? <img src={url} alt="" /> : <FileText />}
      <span className="clip">{file.name}</span>
      <IconButton icon={X} label={text('removeNamed', file.name)} onClick={onRemove} />
    </span>
  );
}
