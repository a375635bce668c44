import Aura from '@primeuix/themes/aura';
import CascadeSelect from 'primevue/cascadeselect';
import Checkbox from 'primevue/checkbox';
import Column from 'primevue/column';
import PrimeVue from 'primevue/config';
import DataTable from 'primevue/datatable';
import DatePicker from 'primevue/datepicker';
import Dialog from 'primevue/dialog';
import InputNumber from 'primevue/inputnumber';
import MultiSelect from 'primevue/multiselect';
import Select from 'primevue/select';
import Slider from 'primevue/slider';
import Tab from 'primevue/tab';
import TabList from 'primevue/tablist';
import Tabs from 'primevue/tabs';
import ToggleSwitch from 'primevue/toggleswitch';
import Tree from 'primevue/tree';
import { showVue } from '../page/vue.js';

const parts = {
  CascadeSelect,
  Checkbox,
  Column,
  DataTable,
  DatePicker,
  Dialog,
  InputNumber,
  MultiSelect,
  Select,
  Slider,
  Tab,
  TabList,
  Tabs,
  ToggleSwitch,
  Tree,
};
const select = '<Select v-model="value" aria-label="Town" :options="TOWNS" />';

const calendar = `<DatePicker v-model="day" :manual-input="false" @value-change="value = isoDay($event)" aria-label="Due" />`;

showVue(
  {
    select,
    long: '<Select v-model="value" aria-label="Town" :options="MANY" :virtual-scroller-options="{ itemSize: 38 }" fluid />',
    multi: '<MultiSelect v-model="value" aria-label="Town" :options="TOWNS" display="chip" filter fluid />',
    combobox: '<Select v-model="value" aria-label="Town" :options="TOWNS" filter />',
    cascader: `<CascadeSelect v-model="value" aria-label="Town" :options="REGIONS" option-label="label" option-value="value"
    option-group-label="label" :option-group-children="['children']" />`,
    modal: `<Dialog v-model:visible="open" modal header="Move the office">${select}</Dialog>`,
    calendar,
    birthday: calendar,
    date: `<DatePicker v-model="day" @value-change="value = $event instanceof Date ? isoDay($event) : null"
    date-format="yy-mm-dd" aria-label="Due" />`,
    switch: '<ToggleSwitch v-model="value" aria-label="Public" />',
    checkbox: '<Checkbox v-model="value" binary aria-label="Public" />',
    slider: '<Slider v-model="value" :step="5" aria-label="Volume" />',
    number: '<InputNumber v-model="value" :min="1" :max="10" aria-label="Guests" />',
    tabs: '<Tabs v-model:value="value"><TabList><Tab v-for="tab in TABS" :value="tab">{{ tab }}</Tab></TabList></Tabs>',
    tree: `<Tree :value="TOWNS.map((key) => ({ key, label: key }))" selection-mode="single" :selection-keys="{ [value]: true }"
    @update:selection-keys="value = Object.keys($event)[0] ?? null" />`,
    grid: `<DataTable :value="TOWNS.map(option)" data-key="value" :selection="value.map(option)"
    @update:selection="value = $event.map((row) => row.value)"><Column selection-mode="multiple" /><Column field="label" header="Town" /></DataTable>`,
  },
  (app) => {
    app.use(PrimeVue, { theme: { preset: Aura } });
    for (const [name, part] of Object.entries(parts)) app.component(name, part);
  },
);
