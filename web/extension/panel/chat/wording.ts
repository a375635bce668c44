// Steps in the browser's language, made from their typed calls. Whatever a page or an agent wrote stays as it is.
import type { Approval, StepCall, StepResult, TargetInfo } from '../../../protocol/chat';
import type { Expect, ToolCall, Wait } from '../../../protocol/tools';
import { type TextKey, text, textFor } from '../../shared/text';
import { shortUrl } from '../ui/format';

type Method = ToolCall['method'];

/** Each string takes the target or the name, if the call has one. */
const PLAIN: Partial<Record<Method, TextKey>> = {
  'page.back': 'doBack',
  'page.forward': 'doForward',
  'page.reload': 'doReload',
  'page.screenshot': 'doScreenshot',
  'page.pdf': 'doPdf',
  'page.console': 'doConsole',
  'page.network': 'doNetwork',
  'page.hover': 'doHover',
  'page.focus': 'doFocus',
  'page.emulate': 'doEmulate',
  'page.window': 'doWindow',
  'page.click': 'doClick',
  'page.dblclick': 'doDoubleClick',
  'page.check': 'doCheck',
  'page.uncheck': 'doUncheck',
  'page.fill': 'doFill',
  'page.type': 'doType',
  'page.keyboard': 'doKeyboard',
  'page.mouse': 'doMouse',
  'page.upload': 'doUpload',
  'page.download': 'doDownload',
  'page.eval': 'doEval',
  'page.invoke': 'doInvoke',
  'traffic.request': 'doShowRequest',
  'traffic.route': 'doChangeTraffic',
  'traffic.unroute': 'doChangeTraffic',
  'traffic.headers': 'doChangeTraffic',
  'traffic.credentials': 'doSetSignIn',
  'traffic.trust': 'doTrust',
  'traffic.record': 'doRecordTraffic',
  'traffic.har': 'doRecordTraffic',
  'cookies.get': 'doReadSiteData',
  'cookies.set': 'doSetSiteData',
  'cookies.clear': 'doClearSiteData',
  'storage.get': 'doReadSiteData',
  'storage.set': 'doSetSiteData',
  'storage.clear': 'doClearSiteData',
  'permit.location': 'doSetLocation',
  'permit.permission': 'doSetPermission',
  'clipboard.read': 'doUseClipboard',
  'clipboard.write': 'doUseClipboard',
  'session.close': 'doCloseTabs',
  'tab.list': 'doListTabs',
  'tab.read': 'doReadTab',
  'tab.select': 'doSelectTab',
  'tab.activate': 'doShowTab',
  'tab.close': 'doCloseTab',
  'tab.borrow': 'doBorrowTab',
  'tab.return': 'doReturnTab',
  'tidy.activate': 'doShowTab',
  'tidy.ungroup': 'doUngroupTabs',
  'tidy.move': 'doMoveTab',
  'human.ask': 'doAskHuman',
  'task.conclude': 'doConclude',
  'library.list': 'doListSkills',
  'library.read': 'doReadSkill',
  'library.create': 'doCreateSkill',
  'library.update': 'doUpdateSkill',
  'library.delete': 'doDeleteSkill',
  'schedule.list': 'doListSchedules',
  'schedule.create': 'doCreateSchedule',
  'skill.file': 'doReadSkillFile',
  'task.save': 'doSave',
  'data.script': 'doScript',
};

export function wordApproval({ subject, summary }: Approval): string {
  if (subject?.type === 'step') return wordStep(subject.call);
  if (subject?.type === 'site') return text('doUseSite', subject.site);
  return subject?.type === 'own_tool' ? text('doOwnTool', subject.tool) : summary;
}

/** One tense serves a step that is asked for, running, done or failed: its mark says which. */
export function wordStep(stored: StepCall, result?: StepResult): string {
  const name = (written: string, reached = result?.receipt?.target) => {
    const element = reached?.name ? reached : stored.targets?.find((it) => it.written === written)?.element;
    return element ? wordElement(element) : wordQuery(written);
  };
  // The journal keeps a call's parameters untyped, so that it can hold those of any version.
  const call = stored as unknown as ToolCall;
  switch (call.method) {
    case 'page.open':
      return text('doOpen', shortUrl(call.params.url));
    case 'tab.new':
      return call.params.url ? text('doOpenInTab', shortUrl(call.params.url)) : text('doNewTab');
    case 'page.snapshot':
      return call.params.find ? text('doFind', quoted(call.params.find)) : text('doSnapshot');
    case 'page.get':
      return call.params.target ? text('doRead', name(call.params.target)) : text('doReadPage');
    case 'page.scroll':
      return call.params.target && !call.params.direction
        ? text('doScrollTo', name(call.params.target))
        : text('doScroll');
    case 'page.select':
      return text('doSelect', name(call.params.target), call.params.labels.map(quoted).join(', '));
    case 'page.set':
      return text('doFill', name(call.params.label.replace(/^(?!@)/, 'label=')));
    case 'page.drag':
      return text('doDrag', name(call.params.from, null), name(call.params.to, null));
    case 'page.press':
      return text('doPress', call.params.key);
    case 'page.dialog':
      return text(call.params.accept ? 'doAccept' : 'doDismiss');
    case 'page.wait':
      return wordWait(call.params, name);
    case 'page.expect':
      return text('doExpect', wordCheck(stored));
    case 'data.read':
      return text('doReadDocument', shortUrl(call.params.source));
    case 'data.extract':
      return call.params.output ? text('doExtractTo', call.params.output) : text('doExtract');
    case 'schedule.update':
      return text('doUpdateSchedule', call.params.id);
    case 'schedule.run':
      return text('doRunSchedule', call.params.id);
    case 'schedule.delete':
      return text('doDeleteSchedule', call.params.id);
    case 'tidy.close':
      return text('doCloseYourTabs', String(call.params.tabs.length));
    case 'tidy.group':
      return text('doGroupTabs', quoted(call.params.title));
    default: {
      const key = Object.hasOwn(PLAIN, call.method) && PLAIN[call.method];
      if (!key)
        return stored.method ? (result?.error ? stored : (result ?? stored)).summary : text('doTool', stored.summary);
      if ('name' in call.params) return text(key, String(call.params.name));
      return text(key, 'target' in call.params && call.params.target ? name(call.params.target) : '');
    }
  }
}

/** What an `expect` asks. */
export function wordCheck({ params, targets }: StepCall): string {
  const { target, text: words, url, count, value, download, gone } = params as Expect;
  const element = targets?.find(({ written }) => written === target)?.element;
  const subject = element ? wordElement(element) : target ? wordQuery(target) : text(download ? 'theFile' : 'thePage');
  const onlySeen = target && [words, count, value].every((part) => part == null);
  const parts = [
    download != null && text('holdsDownload', download),
    onlySeen && text(gone ? 'holdsHidden' : 'holdsVisible', subject),
    words != null && text(gone ? 'holdsNoText' : 'holdsText', subject, quoted(words)),
    count != null && text('holdsCount', subject, String(count)),
    value != null && text('holdsValue', subject, quoted(value)),
    url != null && text(gone ? 'holdsNoUrl' : 'holdsUrl', url),
  ];
  return parts.filter(Boolean).join(text('and'));
}

function wordWait({ target, text: words, url, gone }: Wait, name: (written: string) => string): string {
  const awaited = words ? quoted(words) : target ? name(target) : url;
  return awaited ? text(gone ? 'doWaitGone' : 'doWaitFor', awaited) : text('doWait');
}

function wordElement({ role, name, context }: TargetInfo): string {
  const kind = textFor('role', role) ?? (name ? '' : text('role_element'));
  const named = name ? text('namedElement', kind, name).trim() : kind;
  // The context is `KIND: WORDS`, and only its words are the page's.
  return context ? text('inContext', named, context.replace(/^[a-z ]+: /, '')) : named;
}

function wordQuery(written: string): string {
  const [, role, name, clues = ''] = written.match(/^(?:label=)?role=([a-z-]+) ("(?:[^"\\]|\\.)*")(.*)$/s) ?? [];
  if (role && name) {
    const context = clues.match(/"(?:[^"\\]|\\.)*"/g)?.map((clue) => clue.slice(1, -1));
    return wordElement({
      role,
      name: name.slice(1, -1),
      context: context && `in: ${context.join(', ')}`,
      sensitive: false,
    });
  }
  const words = written.match(/^(?:text|label|button)=(["']?)(.*)\1$/s)?.[2];
  return quoted(words ?? written);
}

function quoted(words: string): string {
  return `“${words}”`;
}
