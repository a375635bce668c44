import { Globe, Plus, Video, X } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import type { TabView } from '../../shared/panel-port';
import { text } from '../../shared/text';
import type { Draft } from '../state/drafts';
import { useBlobUrl } from '../state/files';
import { Button } from '../ui/Button';
import { hostOf } from '../ui/format';
import { IconButton } from '../ui/IconButton';

export const IMAGE_TYPES = '.png,.jpg,.jpeg,.webp,.heic,.heif';
const MAX_IMAGES = 5;

/** They travel as base64 in one request, which the daemon limits to 32 MiB. */
const MAX_TOTAL_MB = 20;

/** All or none, so that the user never has to work out which were left behind. */
export function withImages(before: File[], added: File[]): File[] {
  const images = [...before, ...added];
  const wrong = added.find(({ name, type }) => !/(^image\/|\.)(png|jpe?g|webp|hei[cf])$/im.test(`${type}\n${name}`));
  if (wrong) throw new Error(text('notAnImage', wrong.name));
  if (images.length > MAX_IMAGES || images.reduce((sum, { size }) => sum + size, 0) > MAX_TOTAL_MB * 1e6) {
    throw new Error(text('tooManyImages', String(MAX_IMAGES), String(MAX_TOTAL_MB)));
  }
  return images;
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

export function Attachments({ draft: { images, record }, page, attached, onEdit }: Props) {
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
      {images.map((image, index) => (
        <ImageChip key={index} image={image} onRemove={() => onEdit({ images: images.toSpliced(index, 1) })} />
      ))}
    </div>
  );
}

function ImageChip({ image, onRemove }: { image: File; onRemove(): void }) {
  const url = useBlobUrl(image);
  return (
    <span className="chip">
      {url && <img src={url} alt="" />}
      <span className="clip">{image.name}</span>
      <IconButton icon={X} label={text('removeNamed', image.name)} onClick={onRemove} />
    </span>
  );
}
