import '@vaadin/vaadin-lumo-styles/dist/lumo.css';
import '@vaadin/checkbox';
import '@vaadin/combo-box';
import '@vaadin/date-picker';
import '@vaadin/dialog';
import '@vaadin/grid';
import '@vaadin/grid/vaadin-grid-selection-column.js';
import '@vaadin/integer-field';
import '@vaadin/multi-select-combo-box';
import '@vaadin/radio-group';
import '@vaadin/select';
import '@vaadin/slider';
import '@vaadin/switch';
import '@vaadin/tabs';
import { MANY, option, TABS, TOWNS } from '../page/data.js';
import { element } from '../page/elements.js';
import { each, show } from '../page/plain.js';

const json = (data) => `'${JSON.stringify(data)}'`;
const select = (start) =>
  `<vaadin-select label="Town" items=${json(TOWNS.map(option))} value="${start}"></vaadin-select>`;
const comboBox = (towns) => (start) =>
  `<vaadin-combo-box label="Town" items=${json(towns)} value="${start}"></vaadin-combo-box>`;
const value = (widget) => widget.value;
const checked = (widget) => widget.checked;

show({
  select: element(select, value),
  long: element(comboBox(MANY), value),
  multi: element(
    (start) =>
      `<vaadin-multi-select-combo-box label="Town" style="width: 300px" items=${json(TOWNS)} selected-items=${json(start)}></vaadin-multi-select-combo-box>`,
    (widget) => widget.selectedItems,
  ),
  combobox: element(comboBox(TOWNS), value),
  modal: element(
    (start) => `<vaadin-dialog opened header-title="Move the office">${select(start)}</vaadin-dialog>`,
    value,
    'vaadin-select',
  ),
  radios: element(
    (start) =>
      `<vaadin-radio-group label="Town">${each(TOWNS, (town) => `<vaadin-radio-button value="${town}" label="${town}" ${town === start ? 'checked' : ''}></vaadin-radio-button>`)}</vaadin-radio-group>`,
    value,
  ),
  date: element((start) => `<vaadin-date-picker label="Due" value="${start}"></vaadin-date-picker>`, value),
  switch: element(() => '<vaadin-switch label="Public"></vaadin-switch>', checked),
  checkbox: element(() => '<vaadin-checkbox label="Public"></vaadin-checkbox>', checked),
  slider: element((start) => `<vaadin-slider label="Volume" step="5" value="${start}"></vaadin-slider>`, value),
  number: element(
    (start) =>
      `<vaadin-integer-field label="Guests" min="1" max="10" step-buttons-visible value="${start}"></vaadin-integer-field>`,
    (widget) => Number(widget.value),
  ),
  tabs: element(
    () => `<vaadin-tabs>${each(TABS, (tab) => `<vaadin-tab>${tab}</vaadin-tab>`)}</vaadin-tabs>`,
    (widget) => TABS[widget.selected],
  ),
  grid: element(
    () => `<vaadin-grid items=${json(TOWNS.map(option))}><vaadin-grid-selection-column></vaadin-grid-selection-column>
      <vaadin-grid-column path="label" header="Town"></vaadin-grid-column></vaadin-grid>`,
    (widget) => widget.selectedItems.map(value),
  ),
});
