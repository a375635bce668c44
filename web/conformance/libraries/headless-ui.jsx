import * as Ui from '@headlessui/react';
import { useState } from 'react';
import { MANY, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const POPUP = { background: '#eee', width: 200, '--anchor-max-height': '240px' };
const select = (value, set) => (
  <Ui.Listbox multiple={Array.isArray(value)} value={value} onChange={set}>
    <Ui.ListboxButton>{[value].flat().join(', ')}</Ui.ListboxButton>
    <Ui.ListboxOptions anchor="bottom start" style={POPUP}>
      {TOWNS.map((town) => (
        <Ui.ListboxOption key={town} value={town}>
          {town}
        </Ui.ListboxOption>
      ))}
    </Ui.ListboxOptions>
  </Ui.Listbox>
);
function useCombobox(value, set, towns) {
  const [query, setQuery] = useState('');
  return (
    <Ui.Combobox value={value} onChange={set} onClose={() => setQuery('')}>
      <Ui.ComboboxInput aria-label="Town" onChange={(event) => setQuery(event.target.value)} />
      <Ui.ComboboxOptions anchor="bottom start" style={POPUP}>
        {towns
          .filter((town) => town.includes(query))
          .map((town) => (
            <Ui.ComboboxOption key={town} value={town}>
              {town}
            </Ui.ComboboxOption>
          ))}
      </Ui.ComboboxOptions>
    </Ui.Combobox>
  );
}

showReact({
  select,
  long: (value, set) => useCombobox(value, set, MANY),
  multi: select,
  combobox: (value, set) => useCombobox(value, set, TOWNS),
  modal: (value, set) => {
    const [open, setOpen] = useState(true);
    return (
      <Ui.Dialog open={open} onClose={setOpen} style={{ position: 'fixed', inset: 0, background: '#0006' }}>
        <Ui.DialogPanel style={{ margin: '10% 30%', padding: 24, background: '#fff' }}>
          <Ui.DialogTitle>Move the office</Ui.DialogTitle>
          {select(value, set)}
        </Ui.DialogPanel>
      </Ui.Dialog>
    );
  },
  radios: (value, set) => (
    <Ui.RadioGroup value={value} onChange={set}>
      {TOWNS.map((town) => (
        <Ui.Radio key={town} value={town}>
          {town}{' '}
        </Ui.Radio>
      ))}
    </Ui.RadioGroup>
  ),
  switch: (value, set) => (
    <Ui.Switch checked={value} onChange={set}>
      Public
    </Ui.Switch>
  ),
  checkbox: (value, set) => (
    <Ui.Checkbox checked={value} onChange={set}>
      Public
    </Ui.Checkbox>
  ),
  tabs: (value, set) => (
    <Ui.TabGroup selectedIndex={TABS.indexOf(value)} onChange={(index) => set(TABS[index])}>
      <Ui.TabList>
        {TABS.map((tab) => (
          <Ui.Tab key={tab}>{tab}</Ui.Tab>
        ))}
      </Ui.TabList>
    </Ui.TabGroup>
  ),
});
