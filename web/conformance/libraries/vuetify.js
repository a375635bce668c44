import 'vuetify/dist/vuetify.css';
import { createVuetify } from 'vuetify';
import * as components from 'vuetify/components';
import { aliases, mdi } from 'vuetify/iconsets/mdi-svg';
import { showVue } from '../page/vue.js';

const select = '<v-select v-model="value" label="Town" :items="TOWNS" :multiple="Array.isArray(value)" />';

showVue(
  {
    select,
    long: '<v-select v-model="value" label="Town" :items="MANY" />',
    multi: select,
    'multi/autocomplete':
      '<v-autocomplete v-model="value" label="Town" :items="TOWNS" multiple chips closable-chips />',
    combobox: '<v-autocomplete v-model="value" label="Town" :items="TOWNS" />',
    modal: `<v-dialog v-model="open" width="500"><v-card title="Move the office"><v-card-text>${select}</v-card-text></v-card></v-dialog>`,
    radios:
      '<v-radio-group v-model="value"><v-radio v-for="town in TOWNS" :value="town" :label="town" /></v-radio-group>',
    switch: '<v-switch v-model="value" label="Public" />',
    checkbox: '<v-checkbox v-model="value" label="Public" />',
    slider: '<v-slider v-model="value" label="Volume" :step="5" />',
    number: '<v-number-input v-model="value" label="Guests" :min="1" :max="10" />',
    tags: `<v-combobox v-model="value" label="Colours" multiple chips :delimiters="[',']" />`,
    tabs: '<v-tabs v-model="value"><v-tab v-for="tab in TABS" :value="tab">{{ tab }}</v-tab></v-tabs>',
    grid: `<v-data-table v-model="value" show-select item-value="value" :items="TOWNS.map(option)"
    :headers="[{ title: 'Town', key: 'label' }]" hide-default-footer />`,
  },
  (app) => app.use(createVuetify({ components, icons: { defaultSet: 'mdi', aliases, sets: { mdi } } })),
);
