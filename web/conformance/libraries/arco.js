import '@arco-design/web-vue/dist/arco.css';
import Arco, { addI18nMessages, useLocale } from '@arco-design/web-vue';
import english from '@arco-design/web-vue/es/locale/lang/en-us.js';
import { showVue } from '../page/vue.js';

addI18nMessages({ 'en-US': english });
useLocale('en-US');

const select = (more = '', towns = 'TOWNS') => `<a-select v-model="value" :options="${towns}" ${more} />`;

showVue(
  {
    select: select(),
    long: select(':virtual-list-props="{ height: 200 }"', 'MANY'),
    multi: select('multiple'),
    'multi/counted': select('multiple :max-tag-count="1"'),
    combobox: select('allow-search allow-clear'),
    cascader: '<a-cascader v-model="value" :options="REGIONS" />',
    modal: `<a-modal v-model:visible="open" title="Move the office" :footer="false">${select()}</a-modal>`,
    radios: '<a-radio-group data-group v-model="value" :options="TOWNS" />',
    calendar: '<a-date-picker v-model="value" disabled-input />',
    date: '<a-date-picker v-model="value" />',
    switch: '<a-switch v-model="value" aria-label="Public" />',
    checkbox: '<a-checkbox v-model="value">Public</a-checkbox>',
    slider: '<a-slider v-model="value" :step="5" />',
    number: '<a-input-number v-model="value" :min="1" :max="10" />',
    tags: '<a-input-tag v-model="value" unique-value />',
    tabs: '<a-tabs data-group v-model:active-key="value"><a-tab-pane v-for="tab in TABS" :key="tab" :title="tab" /></a-tabs>',
    tree: `<a-tree data-group :data="REGIONS" :field-names="{ key: 'value', title: 'label' }" :selected-keys="[value]" @select="value = $event[0]" />`,
    grid: `<a-table v-model:selected-keys="value" row-key="value" :data="TOWNS.map(option)" :pagination="false"
      :columns="[{ title: 'Town', dataIndex: 'label' }]" :row-selection="{ type: 'checkbox' }" />`,
  },
  (app) => app.use(Arco),
);
