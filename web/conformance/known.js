// The cells that Tabhand is known to get wrong, and why. They are counted as missed, but do not fail the run.
// One that passes does fail it, so that this list stays true.

const NO_ROLE = 'the dropdown has no role, so only the view shows its value';
const DRAWS_IT = 'the library draws the change, though its model has refused it';
const ONLY_CLICKS = 'its calendar is worked only by clicks';
const COUNTS = 'the closed control shows only how many are chosen';

const SET = ['set', 'again'];
const cells = (library, widgets, steps) =>
  widgets.flatMap((widget) => steps.map((step) => `${library} ${widget} ${step}`));
const each = (some, reason) => some.map((cell) => [cell, reason]);

export const KNOWN = new Map([
  ['primevue cascader read', 'the view offers only its arrow, which has no value'],
  ['element-plus tree read', 'the chosen item differs only in a faint colour'],
  ...each(
    ['ui5 number impossible', 'tdesign number impossible'],
    'a plain text box holds the number, and so does the library',
  ),
  ...each(['naive-ui multi read', 'naive-ui combobox read'], NO_ROLE),
  ...each(['carbon multi read', 'carbon multi/filtered read'], COUNTS),
  ...each(
    [
      'primevue switch impossible',
      'primevue checkbox impossible',
      'primevue grid impossible',
      'vuetify grid impossible',
    ],
    DRAWS_IT,
  ),
  ...each(
    ['cloudscape multi read', 'plugins multi/tagify read'],
    'its tags are no part of the control, so only the view shows them',
  ),
  ...each(
    ['select', 'select/popover', 'select/sheet', 'long', 'multi'].map((widget) => `ionic ${widget} read`),
    NO_ROLE,
  ),
  ...each(
    cells('ionic', ['select', 'multi'], SET),
    'its list keeps a choice only on OK, which is for the user to press',
  ),
  ...each(cells('ionic', ['modal'], ['read', ...SET, 'impossible']), 'the first ref in the view is the backdrop'),
  ...each(
    [...cells('plugins', ['date/picker', 'date/friendly'], SET), ...cells('tdesign', ['date/picker'], SET)],
    ONLY_CLICKS,
  ),
  ...each(cells('ionic', ['date/picker'], ['read', ...SET]), ONLY_CLICKS),
  ...each(cells('tdesign', ['switch', 'slider'], ['read', ...SET]), 'it declares no state'),
  ...each(['vaadin date set', 'vaadin date again'], 'nothing on the page says in which order it takes a date'),
  ...each(['rsuite date set', 'rsuite date again'], 'keys that replace a selected date all go to its year'),
]);
