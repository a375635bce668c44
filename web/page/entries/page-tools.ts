// The second half of the page script, for actions and readings. The engine sends it to a frame that first needs it.
import { aim } from '../src/act/aim';
import { choose } from '../src/act/choose';
import { pressPaste } from '../src/act/clipboard';
import { aimDrop, checkDrop, followDrag, noteHome, planDrop, readDrag, wayBack } from '../src/act/drag';
import { noteDrawnBox, squareDrawnBox } from '../src/act/drawn-box';
import { beginEdit, lastKeys, pickerToOpen, readSlider, takeFocus } from '../src/act/edit';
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
import { listen } from '../src/act/listen';
import { beginChoice, findOption, firstMove, nextMove, readChoice } from '../src/act/plans';
import { readBack, readNativeBack } from '../src/act/read-back';
import { paste } from '../src/act/rich-text';
import { awaitScripts } from '../src/act/scripts';
import { readScroll, scroll, scrollToNode } from '../src/act/scroll';
import { enterSecret } from '../src/act/secret';
import { addHandlers, type FirstCall, type Handlers } from '../src/calls';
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
import { node, targetInfo } from '../src/refs/registry';
import { nextFrame, quiet } from '../src/settle';
import { useStorage } from '../src/storage';

addHandlers<Exclude<keyof Handlers, FirstCall>>({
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
  quiet_and_read: async ({ ms }) => ({ ...(await quiet(ms)), field: readNativeBack() }),
  paint: () => nextFrame().then(nextFrame),
  focus: (params) => {
    const field = fieldFor(node(params.node));
    takeFocus(field);
    return targetInfo(field);
  },
  edit: beginEdit,
  paste: ({ text }) => paste(lastKeys().edited, text),
  press_paste: pressPaste,
  plain_text: ({ html }) => plainText(html),
  storage: useStorage,
  secret: enterSecret,
  read_slider: readSlider,
  picker_to_open: (params) => pickerToOpen(node(params.node), params.date),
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
});

Object.assign(globalThis, { tabhandFiles: { fileInput, adoptChooser } });
