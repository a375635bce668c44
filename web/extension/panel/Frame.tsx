import { ArrowLeft, History, Settings, SquarePen, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PanelState } from '../shared/panel-port';
import { text } from '../shared/text';
import { LinkNotice } from './link/LinkNotice';
import { PromptCard } from './link/PromptCard';
import { RecordingNotice } from './replay/Recording';
import { RowsNotice } from './rows/Rows';
import { type Entry, SCREENS, type Screen } from './screens';
import { useStore } from './state/store';
import { notice, openConversation, show, view } from './state/view';
import { Fallback } from './ui/Fallback';
import { IconButton } from './ui/IconButton';

interface Props {
  title: string;
  state: PanelState;
  /** Buttons that belong to the title. */
  tools?: ReactNode;
  children: ReactNode;
}

/** The header, then whatever needs the user on any screen, then the screen. */
export function Frame({ title, state, tools, children }: Props) {
  const { screen, conversation } = useStore(view);
  const news = useStore(notice);
  const inChat = screen === 'chat';
  return (
    <div className="app">
      <header className="bar">
        {!inChat && <IconButton icon={ArrowLeft} label={text('back')} autoFocus onClick={() => show('chat')} />}
        <h1 className="clip" title={title}>
          {title}
        </h1>
        {tools}
        <span className="grow" />
        {(conversation || !inChat) && (
          <IconButton icon={SquarePen} label={text('newConversation')} onClick={() => openConversation(null)} />
        )}
        {inChat && <IconButton icon={History} label={text('history')} onClick={() => show('history')} />}
        {!(inChat && conversation) &&
          (Object.entries(SCREENS) as [Screen, Entry][]).map(
            ([name, { icon, title }]) =>
              icon &&
              name !== screen && <IconButton key={name} icon={icon} label={text(title)} onClick={() => show(name)} />,
          )}
        {screen !== 'settings' && (
          <IconButton icon={Settings} label={text('settings')} onClick={() => show('settings')} />
        )}
      </header>
      <main>
        <div className="notices">
          <LinkNotice status={state.status} onSettings={screen === 'settings' ? undefined : () => show('settings')} />
          {screen !== 'recording' && <RecordingNotice state={state} />}
          {screen !== 'rows' && <RowsNotice />}
          {news && (
            <div className="card row" role="alert">
              <p className="grow lined">{news}</p>
              <IconButton icon={X} label={text('close')} onClick={() => notice.set(undefined)} />
            </div>
          )}
          {state.prompts.map((prompt) => (
            <PromptCard key={prompt.id} prompt={prompt} />
          ))}
        </div>
        <Fallback
          to={
            <p className="muted centered empty" role="alert">
              {text('cannotShow')}
            </p>
          }
        >
          {children}
        </Fallback>
      </main>
    </div>
  );
}
