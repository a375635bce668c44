// Code editors draw only the lines in view. Their whole text is in objects that only the page's world can reach.

interface HasValue {
  getValue(): string;
}

interface CodeMirror6Node {
  view?: { state: { doc: { toString(): string } } };
  root?: CodeMirror6Node;
  rootView?: CodeMirror6Node;
}

interface EditorElement extends Element {
  CodeMirror?: HasValue;
  env?: { editor?: HasValue };
  cmView?: CodeMirror6Node;
  cmTile?: CodeMirror6Node;
}

declare const monaco: { editor: { getModels(): (HasValue & { uri: { toString(): string } })[] } } | undefined;

export function editorText(root: EditorElement): string | undefined {
  if (root.CodeMirror) return root.CodeMirror.getValue();
  if (root.env?.editor) return root.env.editor.getValue();
  const content = root.querySelector<EditorElement>('.cm-content');
  const node = content?.cmTile ?? content?.cmView;
  if (node) return (node.view ?? (node.root ?? node.rootView)?.view)?.state.doc.toString();
  if (typeof monaco === 'undefined') return undefined;
  const uri = root.getAttribute('data-uri');
  return monaco.editor
    .getModels()
    .find((model) => model.uri.toString() === uri)
    ?.getValue();
}
