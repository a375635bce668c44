import { type ComponentProps, memo, type ReactNode, useRef } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import { text } from '../../shared/text';
import { pluginsFor } from './as-written';
import { CopyButton } from './CopyButton';
import { Fallback } from './Fallback';
import { isWebUrl } from './format';

/** A link if the address is a web page's, and else plain text. Its tooltip shows where it really leads. */
export function WebLink({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!isWebUrl(href)) return <span>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

/** A box that scrolls must be reachable by keyboard. */
export function Scrollable(props: ComponentProps<'div'>) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: See above.
  return <div className="scrollable" tabIndex={0} {...props} />;
}

export function CodeBlock({ children }: { children?: ReactNode }) {
  const block = useRef<HTMLPreElement>(null);
  return (
    <div className="code">
      <Scrollable>
        <pre ref={block}>{children}</pre>
      </Scrollable>
      <CopyButton content={() => block.current?.textContent ?? ''} />
    </div>
  );
}

// The panel's own headings come first, so an answer's are all of one lower rank.
const Heading = ({ children }: { children?: ReactNode }) => <h3>{children}</h3>;

const COMPONENTS: Components = {
  a: WebLink,
  // Fetching an image would tell its server whatever the address holds.
  img: ({ src, alt }) => <WebLink href={src}>{text('imageNotLoaded', alt ?? '')}</WebLink>,
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
  pre: CodeBlock,
  table: ({ children }) => (
    <Scrollable>
      <table>{children}</table>
    </Scrollable>
  ),
  ...Object.fromEntries(['h1', 'h2', 'h4', 'h5', 'h6'].map((tag) => [tag, Heading])),
};

/** Raw HTML is shown as the text that it is. So is Markdown that is nested too deeply to be parsed. */
export const Markdown = memo(function Markdown({ children }: { children: string }) {
  return (
    <div className="markdown">
      <Fallback to={<p className="lined">{children}</p>}>
        <ReactMarkdown remarkPlugins={pluginsFor(children)} components={COMPONENTS}>
          {children}
        </ReactMarkdown>
      </Fallback>
    </div>
  );
});

export function Verbatim({ title, children }: { title: string; children: string }) {
  return (
    <div className="field">
      <h3>{title}</h3>
      <Scrollable className="verbatim">{children}</Scrollable>
    </div>
  );
}
