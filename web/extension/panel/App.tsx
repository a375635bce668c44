import { useState } from 'react';
import { text } from '../shared/text';
import { Activity } from './Activity';
import { Icon } from './Icon';
import { LinkNotice } from './LinkNotice';
import { OfferBar } from './OfferBar';
import { PromptCard } from './PromptCard';
import { Settings } from './Settings';
import { usePanelState } from './worker';

/** A header, what needs the user, the scrolling screen, and a footer. */
export function App() {
  const state = usePanelState();
  const [inSettings, setInSettings] = useState(false);
  if (!state) return null;
  const connected = state.status.kind === 'connected';
  return (
    <div className="app">
      <header className="bar">
        <h1>{text(inSettings ? 'settings' : 'activity')}</h1>
        <span className={`pill ${connected ? 'good' : ''}`} role="status">
          <span className="clip">{connected ? state.label : text('notConnected')}</span>
        </span>
        <button
          type="button"
          className="icon"
          aria-label={text(inSettings ? 'back' : 'settings')}
          title={text(inSettings ? 'back' : 'settings')}
          onClick={() => setInSettings(!inSettings)}
        >
          <Icon name={inSettings ? 'close' : 'settings'} />
        </button>
      </header>
      <main>
        <LinkNotice status={state.status} onSettings={inSettings ? undefined : () => setInSettings(true)} />
        {state.prompts.map((prompt) => (
          <PromptCard key={prompt.id} prompt={prompt} />
        ))}
        {inSettings ? <Settings state={state} /> : <Activity state={state} />}
      </main>
      {connected && !inSettings && <OfferBar state={state} />}
    </div>
  );
}
