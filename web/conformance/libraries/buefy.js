import 'buefy/dist/css/buefy.css';
import Buefy from 'buefy';
import { reactive } from 'vue';
import { START, TOWNS } from '../page/data.js';
import { showVue } from '../page/vue.js';

const dropdown = (towns = 'TOWNS', more = '') => `
  <b-dropdown v-model="value" aria-role="list" ${more}>
    <template #trigger><b-button :label="[value].flat().join(', ')" icon-right="menu-down" /></template>
    <b-dropdown-item v-for="town in ${towns}" :value="town" aria-role="listitem">{{ town }}</b-dropdown-item>
  </b-dropdown>`;
const field = (label, control) => `<b-field label="${label}">${control}</b-field>`;
const date = (more = '') =>
  field('Due', `<b-datepicker v-model="day" ${more} @update:model-value="value = isoDay($event)" />`);

showVue(
  {
    select: dropdown(),
    'select/native': field(
      'Town',
      '<b-select v-model="value"><option v-for="town in TOWNS" :value="town">{{ town }}</option></b-select>',
    ),
    long: dropdown('MANY', 'scrollable'),
    multi: dropdown('TOWNS', 'multiple'),
    'multi/tags': field(
      'Town',
      '<b-taginput v-model="value" autocomplete open-on-focus :data="matching(typed.tag)" @typing="typed.tag = $event" />',
    ),
    combobox: field(
      'Town',
      `<b-autocomplete v-model="typed.town" :data="matching(typed.town)" clearable @select="value = $event">
        <template #empty>No results found</template>
      </b-autocomplete>`,
    ),
    modal: `<b-modal v-model="open" has-modal-card aria-role="dialog" aria-modal><div class="modal-card">
      <header class="modal-card-head"><p class="modal-card-title">Move the office</p></header>
      <section class="modal-card-body" style="height: 320px">${dropdown()}</section>
    </div></b-modal>`,
    radios:
      '<div data-group><b-radio v-for="town in TOWNS" v-model="value" name="town" :native-value="town">{{ town }}</b-radio></div>',
    date: date('editable'),
    calendar: date(),
    switch: '<b-switch v-model="value">Public</b-switch>',
    checkbox: '<b-checkbox v-model="value">Public</b-checkbox>',
    slider: field('Volume', '<b-slider v-model="value" :step="5" aria-label="Volume" />'),
    number: field('Guests', '<b-numberinput v-model="value" :min="1" :max="10" />'),
    tags: field('Colours', '<b-taginput v-model="value" aria-close-label="Delete this tag" />'),
    tabs: '<b-tabs v-model="value"><b-tab-item v-for="tab in TABS" :value="tab" :label="tab" /></b-tabs>',
    tree: `<b-tree v-model:selected="value" :data="REGIONS" :fields="{ id: 'value' }" selection-mode="single" default-expand-all />`,
    grid: `<b-table :data="rows" :columns="[{ field: 'label', label: 'Town' }]" checkable
      :checked-rows="rows.filter((row) => value.includes(row.label))" @update:checked-rows="value = $event.map((row) => row.label)" />`,
  },
  (app) => {
    Object.assign(app.config.globalProperties, {
      rows: reactive(TOWNS.map((label) => ({ label }))),
      typed: reactive({ town: START.combobox, tag: '' }),
      matching: (query) => TOWNS.filter((town) => town.toLowerCase().includes(query.toLowerCase())),
    });
    app.use(Buefy);
  },
);
