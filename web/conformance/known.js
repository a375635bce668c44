// The cells that Tabhand is known to get wrong, and why. They are counted as missed, but do not fail the run.
// One that passes does fail it, so that this list stays true.

const NO_ROLE = 'the dropdown has no role, so only the view shows its value';
const DRIFTS = 'the hidden checkbox flips though the page draws its box as before';

export const KNOWN = new Map([
  ['primevue cascader read', 'the view offers only its arrow, which has no value'],
  ...['select', 'long', 'multi', 'multi/search'].map((widget) => [`fomantic ${widget} read`, NO_ROLE]),
  ...['select', 'long', 'multi', 'combobox', 'cascader', 'modal'].map((widget) => [`naive-ui ${widget} read`, NO_ROLE]),
  ...['element-plus checkbox', 'primevue switch', 'primevue checkbox', 'primevue grid', 'vuetify grid'].map(
    (widget) => [`${widget} impossible`, DRIFTS],
  ),
  ...['read', 'set', 'again'].map((step) => [`element-plus tree ${step}`, 'the chosen item differs only in colour']),
]);
