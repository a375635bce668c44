import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { createPortal } from 'react-dom';
import { text } from '../../shared/text';
import { IconButton } from './IconButton';

/** A modal that rises from the bottom. The browser keeps the focus inside, and returns it afterwards. */
export function Sheet({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  const [dialog, heading] = [useRef<HTMLDialogElement>(null), useId()];
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>('[data-autofocus]')?.focus();
    return () => element?.close();
  }, []);
  return createPortal(
    <dialog
      ref={dialog}
      aria-labelledby={heading}
      onClose={({ currentTarget }) => currentTarget.open || onClose()}
      // Not a click: selecting a field's text may end over the backdrop, and must not lose the form.
      onMouseDown={({ target, currentTarget }) => target === currentTarget && onClose()}
    >
      <div className="row">
        <h2 id={heading} className="grow clamp">
          {title}
        </h2>
        <IconButton icon={X} label={text('close')} onClick={onClose} />
      </div>
      <div className="sheet">{children}</div>
    </dialog>,
    document.body,
  );
}
