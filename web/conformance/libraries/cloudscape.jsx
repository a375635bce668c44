import '@cloudscape-design/global-styles/index.css';
import {
  Checkbox,
  DatePicker,
  FormField,
  Input,
  Modal,
  Multiselect,
  RadioGroup,
  Select,
  Slider,
  Table,
  Tabs,
  Toggle,
} from '@cloudscape-design/components';
import { useState } from 'react';
import { MANY, option, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const select = (towns, more) => (value, set) => (
  <FormField label="Town">
    <Select
      options={towns.map(option)}
      selectedOption={option(value)}
      onChange={({ detail }) => set(detail.selectedOption.value)}
      {...more}
    />
  </FormField>
);
const multi = (more) => (value, set) => (
  <FormField label="Town">
    <Multiselect
      placeholder="Choose towns"
      options={TOWNS.map(option)}
      selectedOptions={value.map(option)}
      onChange={({ detail }) => set(detail.selectedOptions.map((chosen) => chosen.value))}
      {...more}
    />
  </FormField>
);

function Move({ children }) {
  const [visible, setVisible] = useState(true);
  return (
    visible && (
      <Modal visible header="Move the office" closeAriaLabel="Close" onDismiss={() => setVisible(false)}>
        {children}
      </Modal>
    )
  );
}

showReact({
  select: select(TOWNS),
  long: select(MANY, { virtualScroll: true }),
  multi: multi(),
  'multi/inline': multi({ inlineTokens: true }),
  combobox: select(TOWNS, { filteringType: 'auto' }),
  modal: (value, set) => <Move>{select(TOWNS)(value, set)}</Move>,
  radios: (value, set) => (
    <FormField label="Town">
      <RadioGroup items={TOWNS.map(option)} value={value} onChange={({ detail }) => set(detail.value)} />
    </FormField>
  ),
  date: (value, set) => (
    <FormField label="Due">
      <DatePicker
        placeholder="YYYY/MM/DD"
        openCalendarAriaLabel={() => 'Choose a date'}
        value={value}
        onChange={({ detail }) => set(detail.value)}
      />
    </FormField>
  ),
  switch: (value, set) => (
    <Toggle checked={value} onChange={({ detail }) => set(detail.checked)}>
      Public
    </Toggle>
  ),
  checkbox: (value, set) => (
    <Checkbox checked={value} onChange={({ detail }) => set(detail.checked)}>
      Public
    </Checkbox>
  ),
  slider: (value, set) => (
    <FormField label="Volume">
      <Slider min={0} max={100} step={5} value={value} onChange={({ detail }) => set(detail.value)} />
    </FormField>
  ),
  number: (value, set) => (
    <FormField label="Guests">
      <Input
        type="number"
        nativeInputAttributes={{ min: 1, max: 10 }}
        value={String(value)}
        onChange={({ detail }) => set(detail.value && Number(detail.value))}
      />
    </FormField>
  ),
  tabs: (value, set) => (
    <Tabs
      tabs={TABS.map((tab) => ({ id: tab, label: tab }))}
      activeTabId={value}
      onChange={({ detail }) => set(detail.activeTabId)}
    />
  ),
  grid: (value, set) => (
    <Table
      items={TOWNS.map(option)}
      trackBy="value"
      selectionType="multi"
      columnDefinitions={[{ id: 'town', header: 'Town', cell: (town) => town.label }]}
      ariaLabels={{
        selectionGroupLabel: 'Towns',
        allItemsSelectionLabel: () => 'Select all',
        itemSelectionLabel: (_, town) => town.label,
      }}
      selectedItems={value.map(option)}
      onSelectionChange={({ detail }) => set(detail.selectedItems.map((town) => town.value))}
    />
  ),
});
