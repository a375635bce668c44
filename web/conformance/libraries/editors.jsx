import { registerRichText } from '@lexical/rich-text';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor as createLexical } from 'lexical';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { createEditor as createSlate, Node } from 'slate';
import { Editable, Slate, withReact } from 'slate-react';
import { show } from '../page/plain.js';

show({
  'editor/lexical': (box, start) => {
    box.innerHTML = '<div contenteditable role="textbox" aria-label="Message"></div>';
    const editor = createLexical({ onError: console.error });
    editor.setRootElement(box.firstChild);
    registerRichText(editor);
    editor.update(() => $getRoot().append($createParagraphNode().append($createTextNode(start))));
    const lines = () =>
      $getRoot()
        .getChildren()
        .map((block) => block.getTextContent());
    return {
      truth: () => editor.read(lines).join('\n'),
      lock: () => {
        editor.setEditable(false);
        box.firstChild.ariaReadOnly = true;
      },
    };
  },
  'editor/slate': (box, start) => {
    const editor = withReact(createSlate());
    const page = (
      <Slate editor={editor} initialValue={[{ children: [{ text: start }] }]}>
        <Editable aria-label="Message" placeholder="Write here" />
      </Slate>
    );
    flushSync(() => createRoot(box).render(page));
    return {
      truth: () => editor.children.map(Node.string).join('\n'),
      lock: () => {
        editor.insertData = () => undefined;
      },
    };
  },
});
