import { text } from '../shared/text';
import { Chat } from './chat/Chat';
import { Frame } from './Frame';
import { SCREENS } from './screens';
import { useAutomaticRuns } from './skills/automatic';
import { overlay } from './state/overlay';
import { useStore } from './state/store';
import { view } from './state/view';
import { usePanelState } from './state/worker';

export function App() {
  return (
    <>
      <CurrentScreen />
      {useStore(overlay)}
    </>
  );
}

function CurrentScreen() {
  const state = usePanelState();
  const { screen, conversation } = useStore(view);
  useAutomaticRuns();
  if (!state) return null;
  if (screen === 'chat') return <Chat key={conversation} id={conversation} state={state} />;
  const { title, Body } = SCREENS[screen];
  return (
    <Frame key={screen} title={text(title)} state={state}>
      <div className="page">
        <Body state={state} />
      </div>
    </Frame>
  );
}
