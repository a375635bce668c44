// Compares a view's controls with those of Chromium's accessibility tree, in role, name and state.
import type { Snapshot } from '../../protocol/tools.ts';
import type { DevTools } from './devtools.ts';
import { isInReach } from './in-page.ts';

const CONTROL_ROLES =
  /^(button|link|textbox|searchbox|checkbox|radio|switch|combobox|listbox|option|slider|spinbutton|tab|treeitem|menuitem(checkbox|radio)?)$/;
const OUR_ROLES: Record<string, string> = { DisclosureTriangle: 'button', ToggleButton: 'button', ColorWell: 'color' };
/** The view's word for each of the tree's properties and values. */
const STATE_WORDS: Record<string, string> = {
  'checked true': 'checked',
  'checked mixed': 'mixed',
  'pressed true': 'pressed',
  'expanded true': 'expanded',
  'selected true': 'selected',
  'disabled true': 'disabled',
};

export interface TreeNode {
  ignored: boolean;
  backendDOMNodeId?: number;
  role?: { value: string };
  name?: { value: string };
  properties?: { name: string; value: { value?: unknown } }[];
}

interface FrameTree {
  frame: { id: string };
  childFrames?: FrameTree[];
}

interface Control {
  role: string;
  name: string;
  states: string[];
}

export interface ControlFindings {
  /** The tree's named controls that a pointer can reach. */
  compared: number;
  differences: string[];
  refs: number;
  nameless: number;
}

export async function accessibilityTree(devtools: DevTools): Promise<TreeNode[]> {
  const idsOf = ({ frame, childFrames = [] }: FrameTree): string[] => [frame.id, ...childFrames.flatMap(idsOf)];
  const { frameTree } = await devtools.send<{ frameTree: FrameTree }>('Page.getFrameTree');
  const trees = idsOf(frameTree).map((frameId) =>
    devtools.send<{ nodes: TreeNode[] }>('Accessibility.getFullAXTree', { frameId }),
  );
  return (await Promise.all(trees)).flatMap(({ nodes }) => nodes).filter((node) => !node.ignored);
}

export function hasModal(tree: TreeNode[]): boolean {
  return tree.some((node) => node.properties?.some(({ name, value }) => name === 'modal' && value.value === true));
}

export async function judgeControls(devtools: DevTools, tree: TreeNode[], view: Snapshot): Promise<ControlFindings> {
  const ours = controlsOf(view);
  const findings = { refs: ours.length, nameless: ours.filter(({ name }) => !name).length };
  const named = tree.flatMap((node) => {
    const control = controlOf(node);
    return control && node.backendDOMNodeId ? { control, element: node.backendDOMNodeId } : [];
  });
  // One that the page has removed since is out of reach.
  const inReach = await Promise.all(named.map(({ element }) => devtools.runOn(element, isInReach).catch(() => false)));
  const theirs = named.filter((_, index) => inReach[index]).map(({ control }) => control);

  const take = (isMatch: (own: Control) => boolean) => {
    const index = ours.findIndex(isMatch);
    return index < 0 ? undefined : ours.splice(index, 1)[0];
  };
  const unmatched = theirs.filter((control) => !take((own) => isNamedAs(own, control) && agrees(own, control)));
  const differences = unmatched.map((control) => {
    const nearest = take((own) => isNamedAs(own, control));
    return `${describe(control)} is ${nearest ? describe(nearest) : 'not in the view by that name'}`;
  });
  return { ...findings, compared: theirs.length, differences };
}

/** Icon fonts draw private characters, which say nothing. */
function tidy(name: string): string {
  return name
    .replace(/[\p{Co}\p{Cf}]/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function controlOf({ role, name, properties = [] }: TreeNode): Control | undefined {
  const ourRole = OUR_ROLES[role?.value ?? ''] ?? role?.value ?? '';
  const control = {
    role: ourRole,
    name: tidy(name?.value ?? ''),
    states: properties.flatMap((property) => STATE_WORDS[`${property.name} ${property.value.value}`] ?? []),
  };
  return CONTROL_ROLES.test(ourRole) && control.name ? control : undefined;
}

/**
 * States are read from the text, as an agent must: they are the words after a ref, its context and its value.
 * `looks checked` describes paint, and claims no state.
 */
function controlsOf({ snapshot, refs }: Snapshot): Control[] {
  const tails = snapshot.matchAll(/@(e\d+)(?: \([^)]*\))?(?: (?:=|shows) (?:"(?:\\.|[^"\\])*"|•+))?((?: [a-z]+\b)*)/g);
  const wordsAfter = new Map(
    [...tails].map(([, ref, words = '']) => [ref, words.replace(/looks \w+/g, '').split(' ')]),
  );
  return Object.entries(refs).map(([ref, info]) => ({
    role: info?.role ?? '',
    name: tidy(info?.name ?? ''),
    states: Object.values(STATE_WORDS).filter((word) => wordsAfter.get(ref)?.includes(word)),
  }));
}

/** A style sheet may change a name's case and spacing, or draw an arrow before it. */
function isNamedAs(own: Control, { name }: Control): boolean {
  const plain = (text: string) => text.toLowerCase().replace(/^[^\p{L}\p{N}]+(?=[\p{L}\p{N}])|\s/gu, '');
  const ours = plain(own.name);
  const theirs = plain(name);
  return ours === theirs || (ours.endsWith('…') && theirs.startsWith(ours.slice(0, -1)));
}

/** The view may know a choice from the paint alone, of which the tree knows nothing. */
function agrees(own: Control, theirs: Control): boolean {
  const isTrue = (state: string) => state === 'selected' || theirs.states.includes(state);
  return (
    own.role === theirs.role && theirs.states.every((state) => own.states.includes(state)) && own.states.every(isTrue)
  );
}

function describe({ role, name, states }: Control): string {
  return [role, JSON.stringify(name.slice(0, 60)), ...states].join(' ');
}
