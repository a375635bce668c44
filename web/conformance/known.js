// The cells that Tabhand is known to get wrong, and why. They are counted as missed, but do not fail the run.
// One that passes does fail it, so that this list stays true.

const NO_ROLE = 'the dropdown has no role, so only the view shows its value';
const DRAWS_IT = 'the library draws the change, though its model has refused it';
const TAGS_APART = 'its tags are no part of the control, so only the view shows them';
const PLAIN_BOX = 'a plain text box holds the number, and so does the library';
const COUNTS = 'the closed control shows only how many are chosen';

const SET = ['set', 'again'];
const READ = ['read'];
const REFUSE = ['impossible'];

/** Each is a library, its widgets, the operations that miss on them, and why. */
const MISSES = [
  ['buefy', ['switch', 'checkbox', 'grid', 'tags'], REFUSE, DRAWS_IT],
  ['carbon', ['multi', 'multi/filtered'], READ, COUNTS],
  ['cloudscape', ['multi'], READ, TAGS_APART],
  ['element-plus', ['tree'], READ, 'the chosen item differs only in a faint colour'],
  ['ionic', ['select', 'select/popover', 'select/sheet', 'long', 'multi', 'modal'], READ, NO_ROLE],
  ['ionic', ['select', 'multi'], SET, 'its list keeps a choice only on OK, which is for the user to press'],
  ['ionic', ['calendar'], [...READ, ...SET], 'its button does not say that it opens anything'],
  ['naive-ui', ['multi', 'combobox'], READ, NO_ROLE],
  ['plugins', ['multi/tagify'], READ, TAGS_APART],
  ['primevue', ['cascader'], READ, 'the view offers only its arrow, which has no value'],
  ['primevue', ['switch', 'checkbox', 'grid'], REFUSE, DRAWS_IT],
  ['rsuite', ['date'], SET, 'keys that replace a selected date all go to its year'],
  ['tdesign', ['number'], REFUSE, PLAIN_BOX],
  ['tdesign', ['switch', 'slider'], [...READ, ...SET], 'it declares no state'],
  ['ui5', ['number'], REFUSE, PLAIN_BOX],
  ['vaadin', ['date'], SET, 'nothing on the page says in which order it takes a date'],
  ['vuetify', ['grid'], REFUSE, DRAWS_IT],
];

export const KNOWN = new Map(
  MISSES.flatMap(([library, widgets, operations, reason]) =>
    widgets.flatMap((widget) => operations.map((operation) => [`${library} ${widget} ${operation}`, reason])),
  ),
);
