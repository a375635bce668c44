import {
  Checkbox,
  Combobox,
  createTableColumn,
  DataGrid,
  DataGridBody,
  DataGridCell,
  DataGridHeader,
  DataGridHeaderCell,
  DataGridRow,
  Dialog,
  DialogBody,
  DialogContent,
  DialogSurface,
  DialogTitle,
  Dropdown,
  Field,
  FluentProvider,
  Option,
  Radio,
  RadioGroup,
  Slider,
  SpinButton,
  Switch,
  Tab,
  TabList,
  Tag,
  TagPicker,
  TagPickerControl,
  TagPickerGroup,
  TagPickerInput,
  TagPickerList,
  TagPickerOption,
  Tree,
  TreeItem,
  TreeItemLayout,
  useComboboxFilter,
  webLightTheme,
} from '@fluentui/react-components';
import { useState } from 'react';
import { MANY, REGIONS, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const columns = [createTableColumn({ columnId: 'town', renderHeaderCell: () => 'Town', renderCell: (town) => town })];

const dropdown = (towns) => (value, set) => {
  const multiple = Array.isArray(value);
  const chosen = [value].flat();
  return (
    <Field label="Town">
      <Dropdown
        multiselect={multiple}
        value={chosen.join(', ')}
        selectedOptions={chosen}
        onOptionSelect={(_, next) => set(multiple ? next.selectedOptions : next.optionValue)}
      >
        {towns.map((town) => (
          <Option key={town}>{town}</Option>
        ))}
      </Dropdown>
    </Field>
  );
};

function TownSearch({ value, set }) {
  const [query, setQuery] = useState(value);
  const options = useComboboxFilter(query, TOWNS, { noOptionsMessage: 'No towns match your search.' });
  const choose = (_, next) => {
    set(next.optionValue);
    setQuery(next.optionText ?? '');
  };
  return (
    <Field label="Town">
      <Combobox
        value={query}
        selectedOptions={value ? [value] : []}
        onChange={(event) => setQuery(event.target.value)}
        onOptionSelect={choose}
      >
        {options}
      </Combobox>
    </Field>
  );
}

const tags = (values) => (
  <TagPickerGroup aria-label="Chosen">
    {values.map((value) => (
      <Tag key={value} value={value}>
        {value}
      </Tag>
    ))}
  </TagPickerGroup>
);

function Colours({ value, set }) {
  const [text, setText] = useState('');
  const addOnEnter = (event) => {
    if (event.key !== 'Enter' || !text) return;
    setText('');
    if (!value.includes(text)) set([...value, text]);
  };
  return (
    <Field label="Colours">
      <TagPicker noPopover selectedOptions={value} onOptionSelect={(_, next) => set(next.selectedOptions)}>
        <TagPickerControl>
          {tags(value)}
          <TagPickerInput value={text} onChange={(event) => setText(event.target.value)} onKeyDown={addOnEnter} />
        </TagPickerControl>
      </TagPicker>
    </Field>
  );
}

showReact(
  {
    select: dropdown(TOWNS),
    long: dropdown(MANY),
    multi: dropdown(TOWNS),
    'multi/picker': (value, set) => (
      <Field label="Town">
        <TagPicker selectedOptions={value} onOptionSelect={(_, next) => set(next.selectedOptions)}>
          <TagPickerControl>
            {tags(value)}
            <TagPickerInput />
          </TagPickerControl>
          <TagPickerList>
            {TOWNS.filter((town) => !value.includes(town)).map((town) => (
              <TagPickerOption key={town} value={town}>
                {town}
              </TagPickerOption>
            ))}
          </TagPickerList>
        </TagPicker>
      </Field>
    ),
    combobox: (value, set) => <TownSearch value={value} set={set} />,
    modal: (value, set) => (
      <Dialog defaultOpen>
        <DialogSurface>
          <DialogBody>
            <DialogTitle>Move the office</DialogTitle>
            <DialogContent>{dropdown(TOWNS)(value, set)}</DialogContent>
          </DialogBody>
        </DialogSurface>
      </Dialog>
    ),
    radios: (value, set) => (
      <Field label="Town">
        <RadioGroup value={value} onChange={(_, next) => set(next.value)}>
          {TOWNS.map((town) => (
            <Radio key={town} value={town} label={town} />
          ))}
        </RadioGroup>
      </Field>
    ),
    switch: (value, set) => <Switch label="Public" checked={value} onChange={(_, next) => set(next.checked)} />,
    checkbox: (value, set) => <Checkbox label="Public" checked={value} onChange={(_, next) => set(next.checked)} />,
    slider: (value, set) => (
      <Field label="Volume">
        <Slider step={5} value={value} onChange={(_, next) => set(next.value)} />
      </Field>
    ),
    number: (value, set) => (
      <Field label="Guests">
        <SpinButton
          min={1}
          max={10}
          value={value}
          onChange={(_, next) => set(next.value ?? Number.parseFloat(next.displayValue))}
        />
      </Field>
    ),
    tags: (value, set) => <Colours value={value} set={set} />,
    tabs: (value, set) => (
      <TabList selectedValue={value} onTabSelect={(_, next) => set(next.value)}>
        {TABS.map((tab) => (
          <Tab key={tab} value={tab}>
            {tab}
          </Tab>
        ))}
      </TabList>
    ),
    tree: (value, set) => (
      <Tree
        aria-label="Town"
        selectionMode="single"
        defaultOpenItems={['Norway', 'Peru']}
        checkedItems={[value]}
        onCheckedChange={(_, next) => set(next.value)}
      >
        {REGIONS.map((region) => (
          <TreeItem key={region.value} itemType="branch" value={region.value}>
            <TreeItemLayout>{region.label}</TreeItemLayout>
            <Tree>
              {region.children.map((town) => (
                <TreeItem key={town.value} itemType="leaf" value={town.value}>
                  <TreeItemLayout>{town.label}</TreeItemLayout>
                </TreeItem>
              ))}
            </Tree>
          </TreeItem>
        ))}
      </Tree>
    ),
    grid: (value, set) => (
      <DataGrid
        items={TOWNS}
        columns={columns}
        getRowId={(town) => town}
        selectionMode="multiselect"
        selectedItems={value}
        onSelectionChange={(_, next) => set([...next.selectedItems])}
      >
        <DataGridHeader>
          <DataGridRow selectionCell={{ checkboxIndicator: { 'aria-label': 'Select all rows' } }}>
            {({ renderHeaderCell }) => <DataGridHeaderCell>{renderHeaderCell()}</DataGridHeaderCell>}
          </DataGridRow>
        </DataGridHeader>
        <DataGridBody>
          {({ item, rowId }) => (
            <DataGridRow key={rowId} selectionCell={{ checkboxIndicator: { 'aria-label': 'Select row' } }}>
              {({ renderCell }) => <DataGridCell>{renderCell(item)}</DataGridCell>}
            </DataGridRow>
          )}
        </DataGridBody>
      </DataGrid>
    ),
  },
  ({ children }) => <FluentProvider theme={webLightTheme}>{children}</FluentProvider>,
);
