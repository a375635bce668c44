import { parseDate } from '@internationalized/date';
import * as Reka from 'reka-ui';
import { showVue } from '../page/vue.js';

const POPUP = 'background: #eee; min-width: 200px; max-height: 240px';

const select = (towns = 'TOWNS', position = 'item-aligned') => `
  <SelectRoot v-model="value" :multiple="Array.isArray(value)">
    <SelectTrigger aria-label="Town"><SelectValue /></SelectTrigger>
    <SelectPortal><SelectContent position="${position}" style="${POPUP}"><SelectViewport>
      <SelectItem v-for="town in ${towns}" :value="town">
        <SelectItemIndicator>✓</SelectItemIndicator><SelectItemText>{{ town }}</SelectItemText>
      </SelectItem>
    </SelectViewport></SelectContent></SelectPortal>
  </SelectRoot>`;
const combobox = (items) => `
  <ComboboxRoot v-model="value" style="position: relative">
    <ComboboxAnchor><ComboboxInput aria-label="Town" /><ComboboxTrigger>▾</ComboboxTrigger></ComboboxAnchor>
    <ComboboxContent style="position: absolute; ${POPUP}"><ComboboxViewport><ComboboxEmpty />${items}</ComboboxViewport></ComboboxContent>
  </ComboboxRoot>`;
const items = (towns) => `
  <ComboboxItem v-for="town in ${towns}" :value="town"><ComboboxItemIndicator>✓</ComboboxItemIndicator>{{ town }}</ComboboxItem>`;
const tags = (inputStyle = '') => `
  <TagsInputRoot v-model="value" style="display: flex; gap: 4px; border: 1px solid">
    <TagsInputItem v-for="tag in value" :key="tag" :value="tag"><TagsInputItemText /><TagsInputItemDelete>✕</TagsInputItemDelete></TagsInputItem>
    <TagsInputInput placeholder="Colours" style="${inputStyle}" />
  </TagsInputRoot>`;

showVue(
  {
    select: select(),
    'select/listbox': `<ListboxRoot v-model="value"><ListboxContent aria-label="Town">
      <ListboxItem v-for="town in TOWNS" :value="town"><ListboxItemIndicator>✓</ListboxItemIndicator>{{ town }}</ListboxItem>
    </ListboxContent></ListboxRoot>`,
    long: select('MANY', 'popper'),
    'long/searched': combobox(items('MANY')),
    multi: select('TOWNS', 'popper'),
    combobox: combobox(items('TOWNS')),
    modal: `<DialogRoot v-model:open="open"><DialogPortal>
      <DialogOverlay style="position: fixed; inset: 0; background: #0006" />
      <DialogContent style="position: fixed; inset: 20% 30%; background: #fff; padding: 24px">
        <DialogTitle>Move the office</DialogTitle>${select()}
      </DialogContent>
    </DialogPortal></DialogRoot>`,
    radios: `<RadioGroupRoot v-model="value" aria-label="Town"><div v-for="town in TOWNS">
      <RadioGroupItem :id="town" :value="town" style="width: 24px; height: 24px"><RadioGroupIndicator>•</RadioGroupIndicator></RadioGroupItem>
      <label :for="town">{{ town }}</label>
    </div></RadioGroupRoot>`,
    date: `<label for="due">Due</label>
    <DateFieldRoot id="due" v-slot="{ segments }" :default-value="parseDate(value)" style="display: flex"
      @update:model-value="value = $event?.toString() ?? null">
      <DateFieldInput v-for="segment in segments" :part="segment.part">{{ segment.value }}</DateFieldInput>
    </DateFieldRoot>`,
    switch:
      '<SwitchRoot v-model="value" aria-label="Public" style="width: 40px; height: 20px"><SwitchThumb /></SwitchRoot>',
    checkbox: `<label>
      <CheckboxRoot v-model="value" style="width: 24px; height: 24px"><CheckboxIndicator>✓</CheckboxIndicator></CheckboxRoot> Public
    </label>`,
    slider: `<SliderRoot :model-value="[value]" :step="5" style="position: relative; display: flex; height: 20px"
      @update:model-value="value = $event[0]">
      <SliderTrack style="flex-grow: 1; background: #eee"><SliderRange /></SliderTrack>
      <SliderThumb aria-label="Volume" style="display: block; width: 20px; height: 20px; background: #333" />
    </SliderRoot>`,
    number: `<NumberFieldRoot id="guests" v-model="value" :min="1" :max="10">
      <label for="guests">Guests</label>
      <NumberFieldDecrement>−</NumberFieldDecrement><NumberFieldInput /><NumberFieldIncrement>+</NumberFieldIncrement>
    </NumberFieldRoot>`,
    tags: tags('border: 0; background: transparent; outline: none'),
    'tags/unstyled': tags(),
    tabs: `<TabsRoot v-model="value">
      <TabsList aria-label="Account"><TabsTrigger v-for="tab in TABS" :value="tab">{{ tab }}</TabsTrigger></TabsList>
    </TabsRoot>`,
    tree: `<TreeRoot v-slot="{ flattenItems }" :items="REGIONS" :get-key="(place) => place.value" :default-expanded="['Norway', 'Peru']"
      :model-value="value ? option(value) : undefined" @update:model-value="value = $event?.value ?? null">
      <TreeItem v-for="row in flattenItems" :key="row._id" v-bind="row.bind" :style="{ paddingLeft: row.level + 'em' }">
        {{ row.value.label }}
      </TreeItem>
    </TreeRoot>`,
  },
  (app) => {
    app.config.globalProperties.parseDate = parseDate;
    for (const [name, part] of Object.entries(Reka)) if (/^[A-Z]/.test(name)) app.component(name, part);
  },
);
