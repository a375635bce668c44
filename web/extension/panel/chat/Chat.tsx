import { AppWindow, Ellipsis } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { PanelState } from '../../shared/panel-port';
import { sessionOf } from '../../shared/session-name';
import { text } from '../../shared/text';
import { Composer } from '../composer/Composer';
import { LeftBehind } from '../composer/LeftBehind';
import { Queue } from '../composer/Queue';
import { Frame } from '../Frame';
import { ConversationMenu } from '../history/ConversationMenu';
import { SessionCard } from '../history/Sessions';
import { connection } from '../state/daemon';
import { Reader } from '../state/reader';
import { useStore } from '../state/store';
import { openConversation } from '../state/view';
import { tell } from '../state/worker';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { Start } from './Start';
import { Transcript } from './Transcript';

export function Chat({ id, state }: { id: string | null; state: PanelState }) {
  return id ? <OpenChat id={id} state={state} /> : <Start state={state} />;
}

function OpenChat({ id, state }: { id: string; state: PanelState }) {
  const [reader] = useState(() => new Reader(id));
  const [client, { conversation, journal, opening, gone, error }] = [useStore(connection), useStore(reader.state)];
  const [inMenu, setInMenu] = useState(false);
  useEffect(() => {
    const abort = new AbortController();
    if (client) void reader.follow(client, abort.signal);
    return () => abort.abort();
  }, [reader, client]);
  useEffect(() => void (gone && openConversation(null)), [gone]);

  const session = state.sessions.find(({ name }) => name === sessionOf(id));
  const tab = session?.tabs.at(-1)?.id;
  const tools = conversation && (
    <>
      <IconButton icon={Ellipsis} label={text('more')} onClick={() => setInMenu(true)} />
      {tab !== undefined && (
        <IconButton icon={AppWindow} label={text('showAgentTab')} onClick={() => tell({ type: 'show', tab })} />
      )}
    </>
  );
  return (
    <Frame title={conversation?.title || 'Tabhand'} state={state} tools={tools}>
      {conversation && (
        <Transcript
          conversation={conversation}
          journal={journal}
          opening={opening}
          onEarlier={async () => client && reader.readEarlier(client)}
        />
      )}
      <div className="dock">
        <Problem error={error} />
        {session?.stopped && (
          <SessionCard session={{ ...session, tabs: [] }} title={text('browserAccess')} waiting={false} />
        )}
        {conversation && <LeftBehind conversation={conversation} />}
        {conversation && <Queue conversation={conversation} />}
        {conversation && !conversation.continued_in && (
          <Composer conversation={conversation} defaults={{}} state={state} />
        )}
      </div>
      {inMenu && conversation && <ConversationMenu conversation={conversation} onClose={() => setInMenu(false)} />}
    </Frame>
  );
}
