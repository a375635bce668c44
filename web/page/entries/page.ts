// Runs in an isolated world of each frame that the engine looks at. The page's scripts cannot reach it.
import type { ScriptCalls } from '../../protocol/inpage';
import { aim } from '../src/act/aim';
import { choose } from '../src/act/choose';
import { pressPaste } from '../src/act/clipboard';
import { aimDrop, checkDrop, followDrag, noteHome, planDrop, readDrag, wayBack } from '../src/act/drag';
import { noteDrawnBox, squareDrawnBox } from '../src/act/drawn-box';
import { beginEdit, paste, pickerToOpen, readSlider, takeFocus } from '../src/act/edit';
import { dropFiles, expectDrop, tookDrop } from '../src/act/file-drop';
import {
  addChunk,
  adoptChooser,
  attachFiles,
  expectFiles,
  fileInput,
  fileWays,
  judgeFiles,
  receivedFiles,
} from '../src/act/files';
import { plainText } from '../src/act/formatted';
import { through } from '../src/act/frames';
import { disarm, isHovered } from '../src/act/guard';
import { asksToStay, leave, letLeave } from '../src/act/leaving';
import { listen } from '../src/act/listen';
import { beginChoice, findOption, firstMove, nextMove, readChoice } from '../src/act/plans';
import { dropPopup } from '../src/act/popups';
import { readBack, readNativeBack } from '../src/act/read-back';
import { awaitScripts } from '../src/act/scripts';
import { readScroll, scroll, scrollToNode } from '../src/act/scroll';
import { enterSecret } from '../src/act/secret';
import { learnFromTree, unsureElements } from '../src/aria/from-tree';
import { nameOf } from '../src/aria/name';
import { adoptRoot, takeSuspects } from '../src/closed-roots';
import { selectorOf } from '../src/dom/selector';
import { fieldFor } from '../src/fields';
import { locate, locateRegion } from '../src/locate/locate';
import { seek } from '../src/locate/seek';
import { find } from '../src/read/find';
import { inspect, read } from '../src/read/inspect';
import { countPartialPanes, expandPanes, restorePanes } from '../src/read/panes';
import { recall, remember } from '../src/read/past';
import { dress, measure } from '../src/read/picture';
import { destination, findFocus } from '../src/read/purpose';
import { readRows, scrollRows } from '../src/read/rows';
import { findPager } from '../src/read/rows/pager';
import { fetchShownFile, readShownFile } from '../src/read/shown-file';
import { readTable } from '../src/read/table';
import { node, nodeAsIs, targetInfo } from '../src/refs/registry';
import { Refused } from '../src/refusal';
import { nextFrame, quiet } from '../src/settle';
import { useStorage } from '../src/storage';
import { view } from '../src/view/view';

type Result<Name extends keyof ScriptCalls> = ScriptCalls[Name]['result'] extends null
  ? unknown
  : ScriptCalls[Name]['result'];
type Handlers = {
  [Name in keyof ScriptCalls]: (params: ScriptCalls[Name]['params']) => Result<Name> | Promise<Result<Name>>;
};

const handlers: Handlers = {
  view,
  learn_from_tree: (params) => learnFromTree(params, nameOf),
  find,
  seek,
  locate: ({ node: id, region, checked, selector }) =>
    region ? locateRegion(node(id)) : locate(node(id), checked, selector),
  inspect,
  identify: (params) => targetInfo(node(params.node)),
  destination: (params) => destination(node(params.node)),
  find_focus: findFocus,
  read,
  remember,
  recall,
  table: readTable,
  rows: readRows,
  scroll_rows: scrollRows,
  selector_for: (params) => selectorOf(node(params.node)),
  pager: findPager,
  viewport: measure,
  expand_panes: expandPanes,
  count_partial_panes: countPartialPanes,
  restore_panes: restorePanes,
  dress,
  fetch_shown_file: fetchShownFile,
  read_shown_file: readShownFile,
  aim,
  through,
  hovered: isHovered,
  listen,
  disarm,
  quiet: async ({ ms, reads_back }) => ({ ...(await quiet(ms)), field: reads_back ? readNativeBack() : null }),
  paint: () => nextFrame().then(nextFrame),
  focus: (params) => {
    const field = fieldFor(node(params.node));
    takeFocus(field);
    return targetInfo(field);
  },
  edit: beginEdit,
  paste: ({ text }) => paste(text),
  asks_to_stay: asksToStay,
  press_paste: pressPaste,
  plain_text: ({ html }) => plainText(html),
  storage: useStorage,
  secret: enterSecret,
  read_slider: readSlider,
  picker_to_open: (params) => pickerToOpen(node(params.node)),
  read_back: readBack,
  note_drawn_box: (params) => noteDrawnBox(fieldFor(node(params.node))),
  square_drawn_box: squareDrawnBox,
  scripts: ({ ms }) => awaitScripts(ms),
  first_move: ({ plan }) => firstMove(plan),
  next_move: nextMove,
  choose,
  begin_choice: beginChoice,
  option: findOption,
  read_choice: readChoice,
  note_home: noteHome,
  plan_drop: planDrop,
  aim_drop: aimDrop,
  follow_drag: followDrag,
  check_drop: checkDrop,
  way_back: wayBack,
  read_drag: readDrag,
  scroll,
  read_scroll: readScroll,
  scroll_to: scrollToNode,
  file_ways: fileWays,
  expect_files: expectFiles,
  file_chunk: addChunk,
  attach_files: attachFiles,
  files: receivedFiles,
  judge_files: judgeFiles,
  expect_drop: expectDrop,
  drop_files: dropFiles,
  took_drop: tookDrop,
};

/** Answers as one string, which crosses to the engine several times faster than an object. */
async function call<Name extends keyof ScriptCalls>(name: Name, params: ScriptCalls[Name]['params']): Promise<string> {
  let answer: unknown;
  try {
    answer = { ok: (await handlers[name](params)) ?? null };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    answer = { refused: { code: error.code, message: error.message, transient: error.transient } };
  }
  const json = JSON.stringify(answer);
  if (!json.includes('\\ud')) return json;
  // Half a surrogate pair is legal in a page's text, but not in the engine's.
  return json.replace(/\\\\|\\ud[89a-f]\w\w/g, (escaped) => (escaped.length > 2 ? '\ufffd' : escaped));
}

/** Far more than are ever under way in one frame. */
const MOST_ANSWERS = 16;
const answers = new Map<number, Promise<string>>();

/** A call is sent again when the debugger was taken off before its answer came, and must not then run twice. */
function callOnce<Name extends keyof ScriptCalls>(id: number, name: Name, params: ScriptCalls[Name]['params']) {
  const answer = answers.get(id) ?? call(name, params);
  answers.set(id, answer);
  for (const old of [...answers.keys()].slice(0, -MOST_ANSWERS)) answers.delete(old);
  return answer;
}

// Most of the rest take or give DOM objects, which the engine passes by handle.
const tabhand = {
  call: callOnce,
  node: nodeAsIs,
  fileInput,
  takeSuspects,
  unsureElements,
  adoptRoot,
  adoptChooser,
  dropPopup,
  leave,
  letLeave,
};
// The script itself may be sent again, too.
if (!Object.hasOwn(globalThis, 'tabhand')) Object.assign(globalThis, { tabhand });
