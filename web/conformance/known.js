// The cells that Tabhand is known to get wrong, and why. They are counted as missed, but do not fail the run.
// One that passes does fail it, so that this list stays true.

const NO_ROLE = 'the dropdown has no role, so only the view shows its value';
const DRAWS_IT = 'the library draws the change, though its model has refused it';
const COUNTS = 'the closed control shows only how many are chosen';

const each = (cells, reason) => cells.map((cell) => [cell, reason]);

export const KNOWN = new Map([
  ['primevue cascader read', 'the view offers only its arrow, which has no value'],
  ['element-plus tree read', 'the chosen item differs only in a faint colour'],
  ['ui5 number impossible', 'a plain text box holds the number, and the reply shows it as invalid'],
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
  ...each(['vaadin date set', 'vaadin date again'], 'nothing on the page says in which order it takes a date'),
  ...each(['rsuite date set', 'rsuite date again'], 'keys that replace a selected date all go to its year'),
]);
