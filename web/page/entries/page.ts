// Runs in an isolated world of each frame that the engine looks at. The page's scripts cannot reach it.
// It holds only what a view needs, since the browser has to read it before it can show a new page.
import { asksToStay, leave, letLeave } from '../src/act/leaving';
import { dropPopup } from '../src/act/popups';
import { learnFromTree, unsureElements } from '../src/aria/from-tree';
import { nameOf } from '../src/aria/name';
import { addHandlers, callOnce, type FirstCall } from '../src/calls';
import { adoptRoot, takeSuspects } from '../src/closed-roots';
import { nodeAsIs } from '../src/refs/registry';
import { quiet } from '../src/settle';
import { view } from '../src/view/view';

addHandlers<FirstCall>({
  view,
  learn_from_tree: (params) => learnFromTree(params, nameOf),
  quiet: ({ ms }) => quiet(ms),
  asks_to_stay: asksToStay,
});

// Most of the rest take or give DOM objects, which the engine passes by handle.
const tabhand = { call: callOnce, node: nodeAsIs, takeSuspects, unsureElements, adoptRoot, dropPopup, leave, letLeave };
Object.assign(globalThis, { tabhand });
