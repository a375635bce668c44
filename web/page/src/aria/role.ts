import { treeAnswer } from './from-tree';

const words = (list: string) => new Set(list.split(' '));

/** Roles that hold a value that can be typed or picked. */
export const FIELD_ROLES = words(
  'textbox searchbox spinbutton slider combobox listbox date time datetime color checkbox radio switch radiogroup',
);
export const TOGGLE_ROLES = words('checkbox radio switch menuitemcheckbox menuitemradio');
export const OPTION_ROLES = words('option menuitem menuitemcheckbox menuitemradio treeitem radio');
export const NAMED_BY_CONTENT = words(
  'button link tab option menuitem menuitemcheckbox menuitemradio treeitem checkbox radio switch heading cell gridcell',
);
const CONTROL_ROLES = new Set([...FIELD_ROLES, ...TOGGLE_ROLES, ...OPTION_ROLES, 'button', 'link', 'tab']);
/** Our own names for native inputs. */
const NOT_ARIA = words('date time datetime color');
const LINK_ROLES = words('doc-backlink doc-biblioref doc-glossref doc-noteref');
const OTHER_ROLES = words(
  'alert alertdialog application article banner blockquote caption cell code columnheader comment complementary ' +
    'contentinfo definition deletion dialog directory document emphasis feed figure form generic grid gridcell group ' +
    'heading image img insertion list listitem log main mark marquee math menu menubar meter navigation none note ' +
    'paragraph presentation progressbar region row rowgroup rowheader scrollbar search separator status strong ' +
    'subscript suggestion superscript table tablist tabpanel term timer toolbar tooltip tree treegrid',
);

const INPUT_ROLES: Record<string, string> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  file: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
  color: 'color',
  date: 'date',
  time: 'time',
  month: 'datetime',
  week: 'datetime',
  'datetime-local': 'datetime',
  hidden: '',
};

const TAG_ROLES = new Map(
  Object.entries({
    button: 'button',
    summary: 'button',
    textarea: 'textbox',
    option: 'option',
    img: 'image',
    canvas: 'canvas',
    video: 'video',
    audio: 'audio',
    progress: 'progressbar',
    meter: 'meter',
    dialog: 'dialog',
    fieldset: 'group',
    table: 'table',
    tr: 'row',
    td: 'cell',
    th: 'columnheader',
    li: 'listitem',
    nav: 'navigation',
    aside: 'complementary',
    main: 'main',
    article: 'article',
    iframe: 'frame',
    frame: 'frame',
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, 'heading'])),
  }),
);

/** The ARIA role, or '' for an element that has none of interest. */
export function roleOf(element: Element): string {
  const explicit = explicitRole(element);
  if (explicit === 'presentation' || explicit === 'none') {
    // A control cannot give up its role.
    const implicit = implicitRole(element);
    return isControlRole(implicit) ? implicit : '';
  }
  if (explicit === 'img') return 'image';
  return explicit ? (LINK_ROLES.has(explicit) ? 'link' : explicit) : implicitRole(element);
}

/** The browser takes the first role that it knows. */
function explicitRole(element: Element): string | undefined {
  const isKnown = (role: string) =>
    CONTROL_ROLES.has(role) || OTHER_ROLES.has(role) || /^(doc|graphics)-[a-z]{1,16}$/.test(role);
  const declared = element.getAttribute('role') ?? treeAnswer(element)?.role;
  return declared
    ?.toLowerCase()
    .split(/\s+/)
    .find((role) => isKnown(role) && !NOT_ARIA.has(role));
}

function implicitRole(element: Element): string {
  const tag = element.localName;
  if (tag === 'a' || tag === 'area') return element.hasAttribute('href') ? 'link' : '';
  if (tag === 'input' && element instanceof HTMLInputElement) {
    const role = INPUT_ROLES[element.type] ?? 'textbox';
    return element.list && (role === 'textbox' || role === 'searchbox') ? 'combobox' : role;
  }
  if (tag === 'select' && element instanceof HTMLSelectElement) {
    return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  }
  return isEditingHost(element) ? 'textbox' : (TAG_ROLES.get(tag) ?? '');
}

export function isEditingHost(element: Element): element is HTMLElement {
  if (!element.hasAttribute('contenteditable')) return element.localName === 'body' && document.designMode === 'on';
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

export function isControlRole(role: string): boolean {
  return CONTROL_ROLES.has(role);
}

export function isControl(element: Element): boolean {
  return isControlRole(roleOf(element));
}
