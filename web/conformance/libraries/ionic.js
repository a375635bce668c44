import '@ionic/core/css/core.css';
import '@ionic/core/css/typography.css';
import { initialize } from '@ionic/core/components';
import { defineCustomElement as defineCheckbox } from '@ionic/core/components/ion-checkbox.js';
import { defineCustomElement as defineDatetime } from '@ionic/core/components/ion-datetime.js';
import { defineCustomElement as defineDatetimeButton } from '@ionic/core/components/ion-datetime-button.js';
import { defineCustomElement as defineInput } from '@ionic/core/components/ion-input.js';
import { defineCustomElement as defineLabel } from '@ionic/core/components/ion-label.js';
import { defineCustomElement as defineModal } from '@ionic/core/components/ion-modal.js';
import { defineCustomElement as defineRadio } from '@ionic/core/components/ion-radio.js';
import { defineCustomElement as defineRadioGroup } from '@ionic/core/components/ion-radio-group.js';
import { defineCustomElement as defineRange } from '@ionic/core/components/ion-range.js';
import { defineCustomElement as defineSegment } from '@ionic/core/components/ion-segment.js';
import { defineCustomElement as defineSegmentButton } from '@ionic/core/components/ion-segment-button.js';
import { defineCustomElement as defineSelect } from '@ionic/core/components/ion-select.js';
import { defineCustomElement as defineSelectOption } from '@ionic/core/components/ion-select-option.js';
import { defineCustomElement as defineToggle } from '@ionic/core/components/ion-toggle.js';
import { MANY, TABS, TOWNS } from '../page/data.js';
import { element } from '../page/elements.js';
import { each, show } from '../page/plain.js';

initialize();
for (const define of [
  defineCheckbox,
  defineDatetime,
  defineDatetimeButton,
  defineInput,
  defineLabel,
  defineModal,
  defineRadio,
  defineRadioGroup,
  defineRange,
  defineSegment,
  defineSegmentButton,
  defineSelect,
  defineSelectOption,
  defineToggle,
])
  define();

const select =
  (towns, more = '') =>
  (start) =>
    `<ion-select label="Town" value="${start}" ${more}>${each(towns, (town) => `<ion-select-option value="${town}">${town}</ion-select-option>`)}</ion-select>`;
const value = (widget) => widget.value;
const checked = (widget) => widget.checked;

show({
  select: element(select(TOWNS), value),
  'select/popover': element(select(TOWNS, 'interface="popover"'), value),
  'select/sheet': element(select(TOWNS, 'interface="action-sheet"'), value),
  long: element(select(MANY, 'interface="popover"'), value),
  multi: element(select(TOWNS, 'multiple'), (widget) => [widget.value].flat()),
  async modal(box, start) {
    // Without its animation it is there by the time the page is first read.
    box.innerHTML = `<ion-modal animated="false"><h2>Move the office</h2>${select(TOWNS, 'interface="popover"')(start)}</ion-modal>`;
    const widget = box.querySelector('ion-select');
    await box.firstChild.present();
    return { truth: () => widget.value };
  },
  radios: element(
    (start) =>
      `<ion-radio-group value="${start}">${each(TOWNS, (town) => `<ion-radio value="${town}">${town}</ion-radio><br>`)}</ion-radio-group>`,
    value,
  ),
  date: element((start) => `<ion-input type="date" label="Due" value="${start}"></ion-input>`, value),
  calendar: element(
    (start) => `<ion-datetime-button datetime="due"></ion-datetime-button>
    <ion-modal><ion-datetime id="due" presentation="date" value="${start}"></ion-datetime></ion-modal>`,
    (widget) => widget.value.slice(0, 10),
    'ion-datetime',
  ),
  switch: element(() => '<ion-toggle>Public</ion-toggle>', checked),
  checkbox: element(() => '<ion-checkbox>Public</ion-checkbox>', checked),
  slider: element((start) => `<ion-range label="Volume" step="5" value="${start}"></ion-range>`, value),
  number: element(
    (start) => `<ion-input type="number" label="Guests" min="1" max="10" value="${start}"></ion-input>`,
    (widget) => Number(widget.value),
  ),
  tabs: element(
    (start) =>
      `<ion-segment value="${start}">${each(TABS, (tab) => `<ion-segment-button value="${tab}"><ion-label>${tab}</ion-label></ion-segment-button>`)}</ion-segment>`,
    value,
  ),
});
