import 'quasar/dist/quasar.css';
import * as quasar from 'quasar';
import { showVue } from '../page/vue.js';

const select = (more = '', towns = 'TOWNS') => `<q-select v-model="value" label="Town" :options="${towns}" ${more} />`;

showVue(
  {
    select: select(),
    long: select('', 'MANY'),
    multi: select('multiple use-chips outlined'),
    modal: `<q-dialog v-model="open"><q-card style="width: 400px; padding: 24px"><p>Move the office</p>${select()}</q-card></q-dialog>`,
    radios: '<q-option-group v-model="value" :options="TOWNS.map(option)" />',
    calendar: `<q-input :model-value="value" readonly label="Due"><q-menu><q-date v-model="value" mask="YYYY-MM-DD" /></q-menu></q-input>`,
    switch: '<q-toggle v-model="value" label="Public" />',
    checkbox: '<q-checkbox v-model="value" label="Public" />',
    slider: '<q-slider v-model="value" :step="5" />',
    tabs: '<q-tabs v-model="value"><q-tab v-for="tab in TABS" :name="tab" :label="tab" /></q-tabs>',
    grid: `<q-table :rows="TOWNS.map(option)" row-key="value" :columns="[{ name: 'town', label: 'Town', field: 'label' }]"
    selection="multiple" :selected="value.map(option)" @update:selected="value = $event.map((row) => row.value)" />`,
  },
  (app) => app.use(quasar.Quasar, { components: quasar }),
);
