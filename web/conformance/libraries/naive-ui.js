import naive from 'naive-ui';
import { showVue } from '../page/vue.js';

const select = (more = '', towns = 'TOWNS') =>
  `<n-select v-model:value="value" :options="${towns}.map(option)" ${more} />`;

showVue(
  {
    select: select(),
    long: select('', 'MANY'),
    multi: select('multiple'),
    combobox: select('filterable'),
    cascader: '<n-cascader v-model:value="value" :options="REGIONS" check-strategy="child" />',
    modal: `<n-modal v-model:show="open" preset="card" :closable="false" title="Move the office" style="width: 500px">${select()}</n-modal>`,
    calendar: '<n-date-picker v-model:formatted-value="value" input-readonly value-format="yyyy-MM-dd" />',
    date: '<n-date-picker v-model:formatted-value="value" value-format="yyyy-MM-dd" />',
    switch: '<n-switch v-model:value="value" aria-label="Public" />',
    checkbox: '<n-checkbox v-model:checked="value">Public</n-checkbox>',
    slider: '<n-slider v-model:value="value" :step="5" />',
    number: '<n-input-number v-model:value="value" :min="1" :max="10" />',
  },
  (app) => app.use(naive),
);
