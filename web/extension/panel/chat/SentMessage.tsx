import type { KeptFile, Message } from '../../../protocol/chat';
import { text } from '../../shared/text';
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
      <p>{message.text}</p>
    </div>
  );
}

function Thumbnail({ id, image }: { id: string; image: KeptFile }) {
  const { blob, error } = useKept(id, image.digest);
  const url = useBlobUrl(blob);
  if (error) return <span className="muted small">{`${image.name}: ${text('fileUnavailable')}`}</span>;
  return url ? <img className="thumb" src={url} alt={image.name} /> : <span className="thumb" />;
}
