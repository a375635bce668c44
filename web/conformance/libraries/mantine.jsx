import '@mantine/core/styles.css';
import '@mantine/dates/styles.css';
import {
  Checkbox,
  MantineProvider,
  Modal,
  MultiSelect,
  NumberInput,
  Radio,
  Select,
  Slider,
  Switch,
  Tabs,
  TagsInput,
} from '@mantine/core';
import { DateInput, DatePickerInput } from '@mantine/dates';
import { useState } from 'react';
import { MANY, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const select = (value, set, more) => <Select label="Town" data={TOWNS} value={value} onChange={set} {...more} />;
const toggle = (Control) => (value, set) => (
  <Control label="Public" checked={value} onChange={(event) => set(event.currentTarget.checked)} />
);

const calendar = (value, set) => <DatePickerInput label="Due" value={value} onChange={set} />;

showReact(
  {
    select,
    long: (value, set) => select(value, set, { data: MANY }),
    multi: (value, set) => <MultiSelect label="Town" data={TOWNS} value={value} onChange={set} />,
    combobox: (value, set) => select(value, set, { searchable: true }),
    modal: (value, set) => {
      const [open, setOpen] = useState(true);
      return (
        <Modal opened={open} onClose={() => setOpen(false)} title="Move the office">
          {select(value, set)}
        </Modal>
      );
    },
    radios: (value, set) => (
      <Radio.Group label="Town" value={value} onChange={set}>
        {TOWNS.map((town) => (
          <Radio key={town} value={town} label={town} />
        ))}
      </Radio.Group>
    ),
    calendar,
    birthday: calendar,
    date: (value, set) => <DateInput label="Due" value={value} onChange={set} />,
    switch: toggle(Switch),
    checkbox: toggle(Checkbox),
    slider: (value, set) => <Slider thumbLabel="Volume" step={5} value={value} onChange={set} />,
    number: (value, set) => <NumberInput label="Guests" min={1} max={10} value={value} onChange={set} />,
    tags: (value, set) => <TagsInput label="Colours" value={value} onChange={set} />,
    tabs: (value, set) => (
      <Tabs value={value} onChange={set}>
        <Tabs.List>
          {TABS.map((tab) => (
            <Tabs.Tab key={tab} value={tab}>
              {tab}
            </Tabs.Tab>
          ))}
        </Tabs.List>
      </Tabs>
    ),
  },
  MantineProvider,
);
