import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace';
import { MANY, TABS, TOWNS } from '../page/data.js';
import { element } from '../page/elements.js';
import { each, show } from '../page/plain.js';

// A value may hold no space.
const key = (town) => town.replace(' ', '_');
const select =
  (towns, more = '') =>
  (start) =>
    `<sl-select label="Town" value="${key(String(start))}" ${more}>${each(towns, (town) => `<sl-option value="${key(town)}">${town}</sl-option>`)}</sl-select>`;
const value = (widget) => widget.value;
const checked = (widget) => widget.checked;

show({
  select: element(select(TOWNS), value),
  long: element(select(MANY), (widget) => widget.value.replace('_', ' ')),
  multi: element(select(TOWNS, 'multiple clearable'), value),
  modal: element(
    (start) => `<sl-dialog open><span slot="label">Move the office</span>${select(TOWNS, 'hoist')(start)}</sl-dialog>`,
    value,
    'sl-select',
  ),
  radios: element(
    (start) =>
      `<sl-radio-group label="Town" value="${start}">${each(TOWNS, (town) => `<sl-radio value="${town}">${town}</sl-radio>`)}</sl-radio-group>`,
    value,
  ),
  date: element((start) => `<sl-input type="date" label="Due" value="${start}"></sl-input>`, value),
  switch: element(() => '<sl-switch>Public</sl-switch>', checked),
  checkbox: element(() => '<sl-checkbox>Public</sl-checkbox>', checked),
  slider: element((start) => `<sl-range label="Volume" step="5" value="${start}"></sl-range>`, value),
  tabs: element(
    () => `<sl-tab-group>${each(TABS, (tab) => `<sl-tab slot="nav" panel="${tab}">${tab}</sl-tab>`)}</sl-tab-group>`,
    (widget) => widget.activeTab.panel,
  ),
  tree: element(
    (start) =>
      `<sl-tree>${each(TOWNS, (town) => `<sl-tree-item ${town === start ? 'selected' : ''}>${town}</sl-tree-item>`)}</sl-tree>`,
    (widget) => widget.selectedItems.map((item) => item.textContent).join(),
  ),
});
