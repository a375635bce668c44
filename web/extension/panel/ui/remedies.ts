// How the panel offers an error's remedy. A kind that is added to the protocol does not compile until it is here.
import type { ChatRemedy, Listing, Remedy } from '../../../protocol/frames';
import { type TextKey, text } from '../../shared/text';
import type { Screen } from '../screens';
import { change } from '../state/queries';
import { openConversation, type SettingsSection, show, showSettings, type View } from '../state/view';

export interface RemedyButton {
  label: string;
  /** A button that changes something resolves once that is done. */
  press(): Promise<unknown> | undefined;
}

export interface Offer {
  words?: TextKey;
  /** For what only a terminal can do. */
  command?: string;
  buttons?: RemedyButton[];
}

const IN_CHAT: Record<ChatRemedy, TextKey | undefined> = {
  show: undefined,
  review: 'remedyReview',
  stop: 'remedyStop',
  resume: 'remedyResume',
  continue: 'remedyContinue',
  allow: 'remedyAllow',
  edit_queue: 'remedyQueue',
  list_files: 'remedyFiles',
  end_process: 'remedyEndProcess',
};

/** No button leads to what `view` shows already. Undefined for a kind from a newer daemon. */
export function offerFor(remedy: Remedy, view: View): Offer | undefined {
  const button = (label: TextKey, isThere: boolean, go: () => void): RemedyButton[] =>
    isThere ? [] : [{ label: text(label), press: () => void go() }];
  const toScreen = (screen: Exclude<Screen, 'chat'>) => button(screen, view.screen === screen, () => show(screen));
  const toSettings = (section: SettingsSection) =>
    button(section, view.screen === 'settings', () => showSettings(section));
  const toChat = (id: string | null, label: TextKey) =>
    button(label, view.screen === 'chat' && view.conversation === id, () => openConversation(id));
  const lists: Record<Listing, RemedyButton[]> = {
    agents: toSettings('agents'),
    providers: toSettings('providers'),
    chats: toScreen('history'),
    schedules: toScreen('schedules'),
    skills: toScreen('skills'),
    sites: toSettings('sites'),
    sessions: toScreen('history'),
    paired_browsers: toSettings('connection'),
  };

  switch (remedy.kind) {
    // These are for an agent or a command line. The error's advice is all that there is to say here.
    case 'tool':
    case 'flag':
    case 'read_help':
    case 'allow_folder':
      return {};
    case 'list':
      return { buttons: lists[remedy.what] };
    case 'chat':
      return { words: IN_CHAT[remedy.action], buttons: toChat(remedy.id, 'remedyOpenChat') };
    case 'schedule': {
      const words = { show: undefined, accept_skill: 'remedyAcceptSkill' } as const;
      return { words: words[remedy.action], buttons: lists.schedules };
    }
    case 'skill': {
      const words = { show: undefined, enable: 'remedyEnableSkill', learn_steps: 'remedyLearnSteps' } as const;
      return { words: words[remedy.action], buttons: lists.skills };
    }
    case 'clear_run':
      return {
        words: 'remedyClearRun',
        buttons: remedy.conversation ? toChat(remedy.conversation, 'remedyOpenChat') : lists.schedules,
      };
    case 'start_chat':
      return { buttons: toChat(null, 'newConversation') };
    case 'create_skill':
      return { words: 'remedyCreateSkill', buttons: lists.skills };
    case 'start_recording':
      return { buttons: toScreen('recording') };
    case 'stop_recording':
      return { words: 'remedyStopRecording', buttons: toScreen('recording') };
    case 'set_up_model':
      return { buttons: [...lists.providers, ...lists.agents] };
    case 'store_key':
      return { buttons: lists.providers };
    case 'store_secret':
      return { words: 'remedyStoreSecret', buttons: toSettings('secrets') };
    case 'grant_sites':
      return {
        buttons: remedy.sites.map((site) => ({
          label: text('remedyGrantSite', site),
          press: () => change('site.grant', { site }),
        })),
      };
    case 'set_rights':
      return { buttons: toSettings('rights') };
    case 'set_config':
      return { words: 'remedyConfig', command: `tabhand config set ${remedy.key} ${remedy.value}` };
    case 'unset_config':
      return { words: 'remedyConfig', command: `tabhand config unset ${remedy.key}` };
    case 'allow_more_time':
      return { words: 'remedyMoreTime', command: 'tabhand config set timeout 60s' };
    case 'read_log':
      return { words: 'remedyLog', command: 'tabhand logs' };
    case 'run_doctor':
      return { words: 'remedyDoctor', command: 'tabhand doctor' };
    case 'restart_daemon':
      return { words: 'remedyRestart', command: 'tabhand daemon stop' };
    case 'set_up_extension':
      return { words: 'remedySetUp', command: 'tabhand setup' };
    default:
      return fromNewerDaemon(remedy);
  }
}

/** Its parameter's type is what makes the compiler demand a case for each known kind. */
function fromNewerDaemon(_kind: never): undefined {
  return undefined;
}
