import { Check, Copy, SquareDashedMousePointer, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { PickedElement } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { useAction } from '../state/queries';
import { useStore } from '../state/store';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/IconButton';
import { Verbatim } from '../ui/Markdown';
import { Problem } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';
import { picking, stopPicking, togglePicking } from './picking';
import { picks, removePicks } from './picks';

export function PickButton() {
  const { active } = useStore(picking);
  return (
    <IconButton
      icon={SquareDashedMousePointer}
      label={text('pickElements')}
      aria-pressed={active}
      onClick={togglePicking}
    />
  );
}

/** The picked elements, above the words that say what should change in them. */
export function Picks({ words }: { words: string }) {
  const [{ list, version }, { active, error }] = [useStore(picks), useStore(picking)];
  const [[copied, setCopied], copying] = [useState<string>(), useAction()];
  useEffect(() => {
    const onKey = ({ key }: KeyboardEvent) => key === 'Escape' && stopPicking();
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  const copy = async () => {
    await navigator.clipboard.writeText([words.trim(), ...list.map(({ markdown }) => markdown)].join('\n\n').trim());
    setCopied(version + words);
  };
  return (
    <div className="picks">
      {active && (
        <div className="row picking" role="status">
          <span className="status busy grow">{text('pickOnPage')}</span>
          <Button className="quiet" label="helpDone" onClick={stopPicking} />
        </div>
      )}
      <Problem error={error ?? copying.error} />
      {list.length > 0 && (
        <div className="stack picked">
          {list.map(({ id, element, picture }) => (
            <div className="file" key={id}>
              <ElementButton element={element} picture={picture} />
              <IconButton icon={X} label={text('removeNamed', element.label)} onClick={() => removePicks(id)} />
            </div>
          ))}
        </div>
      )}
      {list.length > 0 && (
        <Button
          className="quiet"
          icon={copied === version + words ? Check : Copy}
          label={copied === version + words ? 'copied' : 'copyMarkdown'}
          onClick={() => copying.run(copy)}
        />
      )}
    </div>
  );
}

/** It opens all that the agent is told of the element. */
export function ElementButton({ element, picture }: { element: PickedElement; picture?: string }) {
  const [open, setOpen] = useState(false);
  const { label, url, selector, source, html, styles } = element;
  const place = source && [source.path, source.line].filter(Boolean).join(':');
  return (
    <>
      <button type="button" className="tab element" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {picture ? <img src={picture} alt="" /> : <SquareDashedMousePointer />}
        <span className="lines">
          <span className="clip">{label}</span>
          <span className="clip muted small">{place?.split(/[/\\]/).at(-1) ?? selector}</span>
        </span>
      </button>
      {open && (
        <Sheet title={label} onClose={() => setOpen(false)}>
          {picture && <img className="preview cropped" src={picture} alt={text('elementPicture')} />}
          <dl className="facts small">
            <dt>{text('page')}</dt>
            <dd>{url}</dd>
            <dt>{text('selector')}</dt>
            <dd>{selector}</dd>
            <dt>{text('source')}</dt>
            <dd>{place ?? text('noSource')}</dd>
          </dl>
          {element.text && <Verbatim title={text('elementText')}>{element.text}</Verbatim>}
          <Verbatim title="HTML">{html}</Verbatim>
          <Verbatim title={text('styles')}>{styles}</Verbatim>
        </Sheet>
      )}
    </>
  );
}
