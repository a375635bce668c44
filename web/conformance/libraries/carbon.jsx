import '@carbon/styles/css/styles.css';
import {
  Checkbox,
  ComboBox,
  DatePicker,
  DatePickerInput,
  Dropdown,
  FilterableMultiSelect,
  Modal,
  MultiSelect,
  NumberInput,
  RadioButton,
  RadioButtonGroup,
  Slider,
  Tab,
  TabList,
  Table,
  TableBody,
  TableCell,
  TableHead,
  TableHeader,
  TableRow,
  TableSelectRow,
  Tabs,
  Toggle,
  TreeNode,
  TreeView,
} from '@carbon/react';
import { useState } from 'react';
import { isoDay, MANY, REGIONS, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const dropdown = (Control, items) => (value, set) => (
  <Control
    id="town"
    titleText="Town"
    label="Choose"
    items={items}
    selectedItem={value}
    onChange={({ selectedItem }) => set(selectedItem)}
  />
);
const multi = (Control, more) => (value, set) => (
  <Control
    id="town"
    titleText="Town"
    items={TOWNS}
    selectedItems={value}
    onChange={({ selectedItems }) => set(selectedItems)}
    {...more}
  />
);

showReact({
  select: dropdown(Dropdown, TOWNS),
  long: dropdown(Dropdown, MANY),
  multi: multi(MultiSelect, { label: 'Choose' }),
  'multi/filtered': multi(FilterableMultiSelect),
  combobox: (value, set) => (
    <ComboBox
      id="town"
      titleText="Town"
      items={TOWNS}
      selectedItem={value}
      onChange={({ selectedItem }) => set(selectedItem)}
    />
  ),
  modal: (value, set) => {
    const [open, setOpen] = useState(true);
    return (
      <Modal open={open} onRequestClose={() => setOpen(false)} passiveModal modalHeading="Move the office">
        {dropdown(Dropdown, TOWNS)(value, set)}
      </Modal>
    );
  },
  radios: (value, set) => (
    <RadioButtonGroup
      data-group
      legendText="Town"
      name="town"
      orientation="vertical"
      valueSelected={value}
      onChange={set}
    >
      {TOWNS.map((town) => (
        <RadioButton key={town} id={town} labelText={town} value={town} />
      ))}
    </RadioButtonGroup>
  ),
  date: (value, set) => {
    const [date, setDate] = useState(new Date(`${value}T00:00`));
    const change = ([next]) => {
      setDate(next);
      set(isoDay(next));
    };
    return (
      <DatePicker datePickerType="single" value={date} onChange={change}>
        <DatePickerInput id="due" labelText="Due" placeholder="mm/dd/yyyy" />
      </DatePicker>
    );
  },
  switch: (value, set) => <Toggle id="public" labelText="Public" toggled={value} onToggle={set} />,
  checkbox: (value, set) => (
    <Checkbox id="public" labelText="Public" checked={value} onChange={(_, { checked }) => set(checked)} />
  ),
  slider: (value, set) => (
    <Slider labelText="Volume" min={0} max={100} step={5} value={value} onChange={(next) => set(next.value)} />
  ),
  number: (value, set) => (
    <NumberInput
      id="guests"
      label="Guests"
      min={1}
      max={10}
      invalidText="Not from 1 to 10"
      value={value}
      onChange={(_, next) => set(next.value)}
    />
  ),
  tabs: (value, set) => (
    <Tabs selectedIndex={TABS.indexOf(value)} onChange={({ selectedIndex }) => set(TABS[selectedIndex])}>
      <TabList aria-label="Settings">
        {TABS.map((tab) => (
          <Tab key={tab}>{tab}</Tab>
        ))}
      </TabList>
    </Tabs>
  ),
  tree: (value, set) => {
    const node = ({ label, children }) => (
      <TreeNode key={label} id={label} label={label} isExpanded>
        {children?.map(node)}
      </TreeNode>
    );
    return (
      <TreeView label="Town" selected={[value]} onSelect={(_, { id }) => set(id)}>
        {REGIONS.map(node)}
      </TreeView>
    );
  },
  grid: (value, set) => (
    <Table>
      <TableHead>
        <TableRow>
          <TableHeader />
          <TableHeader>Town</TableHeader>
        </TableRow>
      </TableHead>
      <TableBody>
        {TOWNS.map((town) => (
          <TableRow key={town}>
            <TableSelectRow
              id={town}
              name={town}
              aria-label="Select row"
              checked={value.includes(town)}
              onSelect={() => set(value.includes(town) ? value.filter((other) => other !== town) : [...value, town])}
            />
            <TableCell>{town}</TableCell>
          </TableRow>
        ))}
      </TableBody>
    </Table>
  ),
});
