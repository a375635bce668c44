import 'rsuite/dist/rsuite.css';
import { useState } from 'react';
import {
  Cascader,
  Checkbox,
  CheckPicker,
  DatePicker,
  InputPicker,
  Modal,
  NumberInput,
  Radio,
  RadioGroup,
  SelectPicker,
  Slider,
  Table,
  Tabs,
  TagInput,
  TagPicker,
  Toggle,
  Tree,
} from 'rsuite';
import { isoDay, MANY, option, REGIONS, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const picker = (Picker, more) => (value, set) => (
  <Picker aria-label="Town" block data={TOWNS.map(option)} value={value} onChange={set} {...more} />
);

showReact({
  select: picker(SelectPicker, { searchable: false }),
  'select/searched': picker(SelectPicker),
  long: picker(SelectPicker, { data: MANY.map(option), virtualized: true }),
  multi: picker(TagPicker),
  'multi/checked': picker(CheckPicker),
  combobox: picker(InputPicker),
  cascader: picker(Cascader, { data: REGIONS }),
  modal: (value, set) => {
    const [open, setOpen] = useState(true);
    return (
      <Modal open={open} onClose={() => setOpen(false)}>
        <Modal.Header>
          <Modal.Title>Move the office</Modal.Title>
        </Modal.Header>
        <Modal.Body>{picker(SelectPicker)(value, set)}</Modal.Body>
      </Modal>
    );
  },
  radios: (value, set) => (
    <RadioGroup name="town" aria-label="Town" value={value} onChange={set}>
      {TOWNS.map((town) => (
        <Radio key={town} value={town}>
          {town}
        </Radio>
      ))}
    </RadioGroup>
  ),
  date: (value, set) => {
    // A date that is half typed is an invalid Date, which a day's text cannot hold.
    const [date, setDate] = useState(new Date(`${value}T12:00`));
    const change = (next) => {
      setDate(next);
      set(isoDay(next));
    };
    return <DatePicker label="Due" format="yyyy-MM-dd" value={date} onChange={change} />;
  },
  switch: (value, set) => <Toggle label="Public" checked={value} onChange={set} />,
  checkbox: (value, set) => (
    <Checkbox checked={value} onChange={(_, checked) => set(checked)}>
      Public
    </Checkbox>
  ),
  slider: (value, set) => <Slider aria-label="Volume" step={5} value={value} onChange={set} />,
  number: (value, set) => {
    // What is typed comes as text.
    const [text, setText] = useState(value);
    const change = (next) => {
      setText(next);
      set(Number(next));
    };
    return <NumberInput aria-label="Guests" min={1} max={10} value={text} onChange={change} />;
  },
  tags: (value, set) => (
    <TagInput aria-label="Colours" block trigger={['Enter', 'Comma']} value={value} onChange={set} />
  ),
  tabs: (value, set) => (
    <Tabs activeKey={value} onSelect={set}>
      {TABS.map((tab) => (
        <Tabs.Tab key={tab} eventKey={tab} title={tab} />
      ))}
    </Tabs>
  ),
  tree: (value, set) => <Tree data={REGIONS} defaultExpandAll value={value} onChange={set} />,
  grid: (value, set) => (
    <Table autoHeight data={TOWNS.map(option)}>
      <Table.Column width={60}>
        <Table.HeaderCell>Pick</Table.HeaderCell>
        <Table.Cell style={{ padding: 0 }}>
          {(row) => (
            <Checkbox
              inline
              checked={value.includes(row.value)}
              onChange={(_, checked) =>
                set(checked ? [...value, row.value] : value.filter((town) => town !== row.value))
              }
            />
          )}
        </Table.Cell>
      </Table.Column>
      <Table.Column width={200}>
        <Table.HeaderCell>Town</Table.HeaderCell>
        <Table.Cell dataKey="label" />
      </Table.Column>
    </Table>
  ),
});
