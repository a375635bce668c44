import 'element-plus/dist/index.css';
import ElementPlus from 'element-plus';
import { showVue } from '../page/vue.js';

const select = (more = '') =>
  `<el-select v-model="value" aria-label="Town" ${more}><el-option v-for="town in TOWNS" :value="town" :label="town" /></el-select>`;

showVue(
  {
    select: select(),
    long: '<el-select-v2 v-model="value" aria-label="Town" :options="MANY.map(option)" />',
    multi: select('multiple'),
    'multi/counted': select('multiple collapse-tags'),
    combobox: select('filterable clearable'),
    cascader: '<el-cascader v-model="value" :options="REGIONS" :props="{ emitPath: false }" />',
    modal: `<el-dialog v-model="open" title="Move the office">${select()}</el-dialog>`,
    radios:
      '<el-radio-group v-model="value"><el-radio v-for="town in TOWNS" :value="town">{{ town }}</el-radio></el-radio-group>',
    calendar: '<el-date-picker v-model="value" :editable="false" value-format="YYYY-MM-DD" aria-label="Due" />',
    date: '<el-date-picker v-model="value" value-format="YYYY-MM-DD" aria-label="Due" />',
    switch: '<el-switch v-model="value" aria-label="Public" />',
    checkbox: '<el-checkbox v-model="value">Public</el-checkbox>',
    slider: '<el-slider v-model="value" :step="5" />',
    number: '<el-input-number v-model="value" :min="1" :max="10" aria-label="Guests" />',
    tags: '<el-input-tag v-model="value" delimiter="," aria-label="Colours" />',
    tabs: '<el-tabs v-model="value"><el-tab-pane v-for="tab in TABS" :name="tab" :label="tab" /></el-tabs>',
    tree: `<el-tree :data="REGIONS" node-key="value" default-expand-all highlight-current :current-node-key="value"
    @current-change="value = $event.value" />`,
  },
  (app) => app.use(ElementPlus),
);
