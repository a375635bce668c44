import { FileText } from 'lucide-react';
import type { KeptFile, Message, SentElement } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { ElementButton } from '../picker/Picks';
import { useBlobUrl, useKept } from '../state/files';

export function SentMessage({ id, message }: { id: string; message: Message }) {
  return (
    <div className="sent">
      {message.images.length > 0 && (
        <div className="thumbs">
          {message.images.map((image) => (
            <Thumbnail key={image.digest + image.name} id={id} image={image} />
          ))}
        </div>
      )}
      {message.files?.map(({ name }) => (
        <span className="chip" key={name}>
          <FileText />
          <span className="clip">{name}</span>
        </span>
      ))}
      {message.elements?.map((sent, index) => (
        <Picked key={index} id={id} sent={sent} />
      ))}
      <p>{message.text}</p>
    </div>
  );
}

function Picked({ id, sent: { element, picture } }: { id: string; sent: SentElement }) {
  return <ElementButton element={element} picture={useBlobUrl(useKept(id, picture?.digest).blob)} />;
}

function Thumbnail({ id, image }: { id: string; image: KeptFile }) {
  const { blob, error } = useKept(id, image.digest);
  const url = useBlobUrl(blob);
  if (error) return <span className="muted small">{`${image.name}: ${text('fileUnavailable')}`}</span>;
  return url ? <img className="thumb" src={url} alt={image.name} /> : <span className="thumb" />;
}
