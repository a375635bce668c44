import { CopyButton } from './CopyButton';

/** A shell command, with a button that copies it. */
export function Command({ children }: { children: string }) {
  return (
    <div className="command">
      <code>{children}</code>
      <CopyButton content={() => children} />
    </div>
  );
}
