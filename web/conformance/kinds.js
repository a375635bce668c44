// The commands that each kind of widget gets, and the state that they must leave. `page/data.js` has what they start with.

const LIST = /^(combobox|button|textbox|searchbox|listbox)$/;
const TEXT = /^(textbox|combobox|spinbutton|searchbox)$/;
const LETTER = 'Dear team,\nthe parcel has arrived.';

const dropdown = {
  role: LIST,
  read: 'Lima',
  set: ['select', 'Oslo'],
  state: 'Oslo',
  impossible: ['select', 'Atlantis'],
};
// A library whose group has no role marks it for us.
const group = (selector) => ({ ...dropdown, selector: `${selector}, [data-group]` });
// A date that cannot be typed, sixteen months back.
const calendar = {
  role: /^(textbox|combobox|button)$/,
  read: '2027',
  set: ['fill', '2025-11-07'],
  state: '2025-11-07',
  impossible: ['fill', '2027-02-30'],
};
const toggle = {
  role: /^(switch|checkbox)$/,
  get: 'checked',
  read: 'false',
  set: ['check'],
  state: true,
  locked: ['uncheck'],
};

/**
 * The target is the first `selector` that there is, else the first ref with such a `role`. `read` is a part of what
 * `get value` must say. `impossible` must fail and change nothing, and so must `locked` once the widget is locked.
 */
export const KINDS = {
  select: dropdown,
  long: { ...dropdown, read: 'Town 3', set: ['select', 'Town 240'], state: 'Town 240' },
  multi: { ...dropdown, state: ['Lima', 'Oslo'] },
  combobox: dropdown,
  cascader: { ...dropdown, set: ['select', 'Norway', 'Oslo'], impossible: ['select', 'Peru'] },
  modal: { ...dropdown, stays: 'Move the office' },
  radios: { ...group('[role=radiogroup]'), role: /^radiogroup$/ },
  tree: group('[role=tree]'),
  tabs: { ...group('[role=tablist]'), read: 'Profile', set: ['select', 'Billing'], state: 'Billing' },
  date: {
    selector: '[role=group]:has([role=spinbutton])',
    role: TEXT,
    read: '2027',
    set: ['fill', '2027-03-09'],
    state: '2027-03-09',
    // A field cannot hold on to its old date while another is typed over it.
    impossible: ['fill', '2027-02-30'],
    mayChange: true,
  },
  calendar,
  birthday: { ...calendar, set: ['fill', '1985-06-14'], state: '1985-06-14' },
  range: {
    ...calendar,
    set: ['fill', '2027-04-28 - 2027-05-03'],
    state: ['2027-04-28', '2027-05-03'],
    impossible: ['fill', '2027-06-01'],
  },
  switch: toggle,
  checkbox: toggle,
  grid: { ...toggle, row: 'Oslo', state: ['Oslo'] },
  slider: { role: /^slider$/, read: '20', set: ['fill', '65'], state: 65, impossible: ['fill', '500'] },
  number: { role: TEXT, read: '2', set: ['fill', '7'], state: 7, impossible: ['fill', '50'], mayChange: true },
  tags: {
    role: TEXT,
    shows: 'red',
    set: ['fill', 'blue, green,'],
    state: ['red', 'blue', 'green'],
    locked: ['fill', 'pink,'],
  },
  editor: { role: TEXT, read: 'Old text', set: ['fill', LETTER], state: LETTER, locked: ['fill', 'Other words'] },
};
