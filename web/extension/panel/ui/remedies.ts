// How the panel offers an error's remedy. A kind that is added to the protocol does not compile until it is here.
import type { ChatRemedy, Listing, Remedy, ToolRemedy } from '../../../protocol/frames';
import { type TextKey, text } from '../../shared/text';
import type { Screen } from '../screens';
import { changeKey } from '../settings/ChangeKey';
import { allowMoreTime } from '../settings/StepTime';
import { call } from '../state/daemon';
import { saveAs } from '../state/files';
import { change } from '../state/queries';
import { restartDaemon } from '../state/restart';
import { sendGoOn, takeOver } from '../state/send';
import { openConversation, optionsSheet, type SettingsSection, show, showSettings, type View } from '../state/view';

export interface RemedyButton {
  label: string;
  /** A button that changes something resolves once that is done. */
  press(): Promise<unknown> | undefined;
}

export interface Offer {
  words?: TextKey;
  buttons?: RemedyButton[];
}

const FOR_TOOL: Record<ToolRemedy, TextKey> = {
  open: 'remedyOpenPage',
  new_tab: 'remedyOpenPage',
  find: 'remedyLookAgain',
  type_text: 'remedyLookAgain',
  answer_dialog: 'remedyDialog',
  await_download: 'remedyDownload',
  list_all_tabs: 'remedyTab',
  list_user_tabs: 'remedyTab',
  select_tab: 'remedyTab',
  borrow_tab: 'remedyTab',
  return_tab: 'remedyTab',
  close_tab: 'remedyTab',
  close_user_tab: 'remedyTab',
  activate_user_tab: 'remedyTab',
};

function does(label: TextKey, work: () => Promise<unknown>, ...values: string[]): RemedyButton[] {
  return [{ label: text(label, ...values), press: work }];
}

function leads(label: TextKey, isThere: boolean, go: () => void): RemedyButton[] {
  return isThere ? [] : [{ label: text(label), press: () => void go() }];
}

/** No button leads to what `view` shows already. Undefined for a kind from a newer daemon. */
export function offerFor(remedy: Remedy, view: View): Offer | undefined {
  const toScreen = (screen: Exclude<Screen, 'chat'>) => leads(screen, view.screen === screen, () => show(screen));
  const toSettings = (section: SettingsSection) =>
    leads(section, view.screen === 'settings', () => showSettings(section));
  const toChat = (id: string | null, label: TextKey = 'remedyOpenChat') =>
    leads(label, view.screen === 'chat' && view.conversation === id, () => openConversation(id));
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
    case 'tool':
      return { words: FOR_TOOL[remedy.tool] };
    case 'flag':
    case 'read_help':
      return { words: 'remedyChangeInput' };
    case 'replace':
      return { words: 'remedyOtherName' };
    case 'allow_folder':
      return { words: 'remedyFolder', buttons: toSettings('rights') };
    case 'list':
      return { words: 'remedyList', buttons: lists[remedy.what] };
    case 'chat':
      return inChat(remedy.id, remedy.action, toChat(remedy.id));
    case 'take_over':
      return { words: 'remedyTakeOverBody', buttons: does('remedyTakeOver', () => takeOver(remedy.conversation)) };
    case 'schedule':
      return {
        words: remedy.action === 'accept_skill' ? 'remedyAcceptSkill' : 'remedySeeRuns',
        buttons: lists.schedules,
      };
    case 'skill': {
      const enable = does(
        'remedyEnableSkill',
        () => change('skill.switch', { skill: remedy.name, enabled: true }),
        remedy.name,
      );
      if (remedy.action === 'enable') return { buttons: enable };
      return { words: remedy.action === 'learn_steps' ? 'remedyLearnSteps' : 'remedySeeSkill', buttons: lists.skills };
    }
    case 'clear_run':
      return { words: 'remedyClearRun', buttons: remedy.conversation ? toChat(remedy.conversation) : lists.schedules };
    case 'start_chat':
      return { words: 'remedyStartChat', buttons: toChat(null, 'newConversation') };
    case 'create_skill':
      return { words: 'remedyCreateSkill', buttons: lists.skills };
    case 'start_recording':
      return { words: 'remedyRecord', buttons: toScreen('recording') };
    case 'stop_recording':
      return { buttons: does('recordStop', () => change('record.stop', {})) };
    case 'set_up_model':
      return { words: 'firstRunBody', buttons: [...lists.providers, ...lists.agents] };
    case 'store_key':
      return { buttons: leads('changeKey', false, () => changeKey(remedy.provider)) };
    case 'pick_model': {
      const inComposer = leads('remedyPickModel', false, () => optionsSheet.set('model'));
      return { words: 'remedyModel', buttons: view.screen === 'chat' ? inComposer : lists.agents };
    }
    case 'store_secret':
      return { words: 'remedyStoreSecret', buttons: toSettings('secrets') };
    case 'grant_sites':
      return {
        buttons: remedy.sites.flatMap((site) => does('remedyGrantSite', () => change('site.grant', { site }), site)),
      };
    case 'set_rights':
      return { words: 'remedyRights', buttons: toSettings('rights') };
    case 'set_config':
    case 'unset_config':
      return { buttons: does('remedyDefault', () => change('settings.unset', { key: remedy.key })) };
    case 'fix_variable':
      return { words: 'remedyVariable' };
    case 'allow_more_time':
      return { words: 'remedySlow', buttons: does('remedyMoreTime', allowMoreTime) };
    case 'read_log':
      return { buttons: does('remedyLog', async () => saveAs('tabhand-log.txt', await call('settings.log', {}))) };
    case 'run_doctor':
      return { words: 'remedyDoctor', buttons: toSettings('connection') };
    case 'restart_daemon':
      return { buttons: does('remedyRestart', restartDaemon) };
    case 'set_up_extension':
      return { words: 'remedySetUp', buttons: leads('reloadExtension', false, () => chrome.runtime.reload()) };
    default:
      return fromNewerDaemon(remedy);
  }
}

function inChat(id: string, action: ChatRemedy, open: RemedyButton[]): Offer {
  const offers: Record<ChatRemedy, Offer> = {
    show: { words: 'remedySeeSteps', buttons: open },
    review: { words: 'remedyReview', buttons: open },
    stop: { words: 'remedyStop', buttons: does('stopTask', () => call('chat.stop', { id })) },
    resume: { words: 'remedyResume', buttons: does('resume', () => call('chat.resume', { id })) },
    continue: { buttons: does('goOn', () => sendGoOn(id)) },
    allow: { words: 'remedyAllow', buttons: open },
    edit_queue: { words: 'remedyQueue', buttons: open },
    list_files: { words: 'remedyFiles', buttons: open },
    end_process: { buttons: does('endProcess', () => change('chat.end_process', { id })) },
  };
  return offers[action];
}

/** Its parameter's type is what makes the compiler demand a case for each known kind. */
function fromNewerDaemon(_kind: never): undefined {
  return undefined;
}
