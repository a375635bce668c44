import 'tdesign-vue-next/es/style/index.css';
import TDesign from 'tdesign-vue-next';
import english from 'tdesign-vue-next/es/locale/en_US.mjs';
import { showVue } from '../page/vue.js';

const select = (more = '', towns = 'TOWNS') => `<t-select v-model="value" :options="${towns}.map(option)" ${more} />`;

const widgets = {
  select: select(),
  long: select(`:scroll="{ type: 'virtual' }"`, 'MANY'),
  multi: select('multiple'),
  'multi/counted': select('multiple :min-collapsed-num="1"'),
  combobox: select('filterable clearable'),
  cascader: '<t-cascader v-model="value" :options="REGIONS" />',
  modal: `<t-dialog v-model:visible="open" header="Move the office" :footer="false">${select()}</t-dialog>`,
  radios: '<t-radio-group v-model="value" :options="TOWNS" data-group />',
  date: '<t-date-picker v-model="value" allow-input />',
  calendar: '<t-date-picker v-model="value" />',
  switch: '<t-switch v-model="value" aria-label="Public" />',
  checkbox: '<t-checkbox v-model="value">Public</t-checkbox>',
  slider: '<t-slider v-model="value" :step="5" />',
  number: '<t-input-number v-model="value" :min="1" :max="10" />',
  tags: '<t-tag-input v-model="value" />',
  tabs: '<t-tabs data-group v-model="value"><t-tab-panel v-for="tab in TABS" :key="tab" :value="tab" :label="tab" /></t-tabs>',
  tree: '<t-tree data-group :data="REGIONS" activable expand-all :actived="[value]" @active="value = $event[0]" />',
  grid: `<t-table v-model:selected-row-keys="value" row-key="value" :data="TOWNS.map(option)"
      :columns="[{ colKey: 'row-select', type: 'multiple' }, { colKey: 'label', title: 'Town' }]" />`,
};
const inEnglish = ([name, template]) => [
  name,
  `<t-config-provider :global-config="english">${template}</t-config-provider>`,
];

showVue(Object.fromEntries(Object.entries(widgets).map(inEnglish)), (app) => {
  app.use(TDesign);
  app.config.globalProperties.english = english;
});
