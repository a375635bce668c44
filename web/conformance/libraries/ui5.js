import { registerLocaleDataLoader } from '@ui5/webcomponents-base/dist/asset-registries/LocaleData.js';
import english from '@ui5/webcomponents-localization/dist/generated/assets/cldr/en.json';
import '@ui5/webcomponents/dist/CheckBox.js';
import '@ui5/webcomponents/dist/ComboBox.js';
import '@ui5/webcomponents/dist/ComboBoxItem.js';
import '@ui5/webcomponents/dist/DatePicker.js';
import '@ui5/webcomponents/dist/Dialog.js';
import '@ui5/webcomponents/dist/MultiComboBox.js';
import '@ui5/webcomponents/dist/MultiComboBoxItem.js';
import '@ui5/webcomponents/dist/MultiInput.js';
import '@ui5/webcomponents/dist/Option.js';
import '@ui5/webcomponents/dist/RadioButton.js';
import '@ui5/webcomponents/dist/Select.js';
import '@ui5/webcomponents/dist/Slider.js';
import '@ui5/webcomponents/dist/StepInput.js';
import '@ui5/webcomponents/dist/Switch.js';
import '@ui5/webcomponents/dist/Tab.js';
import '@ui5/webcomponents/dist/TabContainer.js';
import '@ui5/webcomponents/dist/Table.js';
import '@ui5/webcomponents/dist/TableCell.js';
import '@ui5/webcomponents/dist/TableHeaderCell.js';
import '@ui5/webcomponents/dist/TableHeaderRow.js';
import '@ui5/webcomponents/dist/TableRow.js';
import '@ui5/webcomponents/dist/TableSelectionMulti.js';
import '@ui5/webcomponents/dist/Token.js';
import '@ui5/webcomponents/dist/Tree.js';
import '@ui5/webcomponents/dist/TreeItem.js';
import { MANY, REGIONS, TABS, TOWNS } from '../page/data.js';
import { element } from '../page/elements.js';
import { each, show } from '../page/plain.js';

// It would be fetched from a CDN otherwise.
registerLocaleDataLoader('en', async () => english);

const flag = (name, isOn) => (isOn ? name : '');
const select = (towns) => (start) =>
  `<ui5-select accessible-name="Town">${each(towns, (town) => `<ui5-option ${flag('selected', town === start)}>${town}</ui5-option>`)}</ui5-select>`;
const branch =
  (start) =>
  ({ label, children = [] }) =>
    `<ui5-tree-item text="${label}" expanded ${flag('selected', label === start)}>${each(children, branch(start))}</ui5-tree-item>`;
const token = (text) => `<ui5-token slot="tokens" text="${text}"></ui5-token>`;
const chosen = (widget) => widget.selectedOption.textContent;
const value = (widget) => widget.value;
const checked = (widget) => widget.checked;
const textsOf = (widget, state) =>
  [...widget.querySelectorAll('*')].filter((item) => item[state]).map((item) => item.text);

show({
  select: element(select(TOWNS), chosen),
  long: element(select(MANY), chosen),
  multi: element(
    (start) =>
      `<ui5-multi-combobox accessible-name="Town" style="width: 300px">${each(TOWNS, (town) => `<ui5-mcb-item text="${town}" ${flag('selected', start.includes(town))}></ui5-mcb-item>`)}</ui5-multi-combobox>`,
    (widget) => textsOf(widget, 'selected'),
  ),
  combobox: element(
    (start) =>
      `<ui5-combobox accessible-name="Town" value="${start}">${each(TOWNS, (town) => `<ui5-cb-item text="${town}"></ui5-cb-item>`)}</ui5-combobox>`,
    value,
  ),
  modal: element(
    (start) => `<ui5-dialog open><h2 slot="header">Move the office</h2>${select(TOWNS)(start)}</ui5-dialog>`,
    chosen,
    'ui5-select',
  ),
  radios: element(
    (start) =>
      `<div role="radiogroup" aria-label="Town">${each(TOWNS, (town) => `<ui5-radio-button name="town" text="${town}" ${flag('checked', town === start)}></ui5-radio-button>`)}</div>`,
    (widget) => textsOf(widget, 'checked').join(),
  ),
  date: element(
    (start) =>
      `<ui5-date-picker accessible-name="Due" value-format="yyyy-MM-dd" display-format="medium" value="${start}"></ui5-date-picker>`,
    value,
  ),
  switch: element(() => '<ui5-switch accessible-name="Public"></ui5-switch>', checked),
  checkbox: element(() => '<ui5-checkbox text="Public"></ui5-checkbox>', checked),
  slider: element((start) => `<ui5-slider accessible-name="Volume" step="5" value="${start}"></ui5-slider>`, value),
  number: element(
    (start) => `<ui5-step-input accessible-name="Guests" min="1" max="10" value="${start}"></ui5-step-input>`,
    value,
  ),
  tags: async (box, start) => {
    const handle = await element(
      () => `<ui5-multi-input accessible-name="Colours" style="width: 400px">${each(start, token)}</ui5-multi-input>`,
      (widget) => widget.tokens.map(({ text }) => text),
    )(box);
    // The library leaves it to the page to make tokens of the text.
    box.firstChild.addEventListener('change', ({ target }) => {
      const texts = target.value.split(',').map((text) => text.trim());
      target.insertAdjacentHTML(
        'beforeend',
        each(
          texts.filter((text) => text && !handle.truth().includes(text)),
          token,
        ),
      );
      target.value = '';
    });
    return handle;
  },
  tabs: element(
    (start) =>
      `<ui5-tabcontainer>${each(TABS, (tab) => `<ui5-tab text="${tab}" ${flag('selected', tab === start)}></ui5-tab>`)}</ui5-tabcontainer>`,
    (widget) => textsOf(widget, 'selected').join(),
  ),
  tree: element(
    (start) => `<ui5-tree selection-mode="Single">${each(REGIONS, branch(start))}</ui5-tree>`,
    (widget) => textsOf(widget, 'selected').join(),
  ),
  grid: async (box) => {
    const { truth } = await element(
      () => `<ui5-table><ui5-table-selection-multi slot="features"></ui5-table-selection-multi>
        <ui5-table-header-row slot="headerRow"><ui5-table-header-cell>Town</ui5-table-header-cell></ui5-table-header-row>
        ${each(TOWNS, (town) => `<ui5-table-row row-key="${town}"><ui5-table-cell>${town}</ui5-table-cell></ui5-table-row>`)}</ui5-table>`,
      (selection) => [...selection.getSelectedAsSet()],
      'ui5-table-selection-multi',
    )(box);
    // A table cannot be disabled, so the page takes each change back.
    const lock = () => {
      const selection = box.querySelector('ui5-table-selection-multi');
      const { selected } = selection;
      selection.addEventListener('change', () => Object.assign(selection, { selected }));
    };
    return { truth, lock };
  },
});
