import * as Ui from '@ariakit/react';
import { useState } from 'react';
import { MANY, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const POPUP = { background: '#eee', minWidth: 200, maxHeight: 240, overflow: 'auto', zIndex: 50 };
const item = (town) => (
  <Ui.ComboboxItem key={town} value={town}>
    <Ui.ComboboxItemCheck />
    {town}
  </Ui.ComboboxItem>
);
const select = (value, set, towns = TOWNS) => (
  <Ui.ComboboxProvider selectedValue={value} setSelectedValue={set}>
    <Ui.ComboboxSelectLabel>Town</Ui.ComboboxSelectLabel>
    <Ui.ComboboxSelect>
      {[value].flat().join(', ')}
      <Ui.ComboboxSelectArrow />
    </Ui.ComboboxSelect>
    <Ui.ComboboxPopover gutter={4} style={POPUP}>
      {towns.map(item)}
    </Ui.ComboboxPopover>
  </Ui.ComboboxProvider>
);
// Deprecated, but it is what older applications have.
const olderSelect = (value, set) => (
  <Ui.SelectProvider value={value} setValue={set}>
    <Ui.SelectLabel>Town</Ui.SelectLabel>
    <Ui.Select />
    <Ui.SelectPopover gutter={4} style={POPUP}>
      {TOWNS.map((town) => (
        <Ui.SelectItem key={town} value={town} />
      ))}
    </Ui.SelectPopover>
  </Ui.SelectProvider>
);
const matching = (towns, query) => towns.filter((town) => town.toLowerCase().includes(query.toLowerCase()));

function useSearchedSelect(value, set) {
  const [query, setQuery] = useState('');
  return (
    <Ui.ComboboxProvider selectedValue={value} setSelectedValue={set} setInputValue={setQuery} resetValueOnHide>
      <Ui.ComboboxSelectLabel>Town</Ui.ComboboxSelectLabel>
      <Ui.ComboboxSelect />
      <Ui.ComboboxPopover gutter={4} style={POPUP}>
        <Ui.ComboboxInput autoSelect placeholder="Search" />
        <Ui.ComboboxList>{matching(MANY, query).map(item)}</Ui.ComboboxList>
      </Ui.ComboboxPopover>
    </Ui.ComboboxProvider>
  );
}

function useCombobox(value, set) {
  const [query, setQuery] = useState(Array.isArray(value) ? '' : value);
  const towns = matching(TOWNS, query);
  return (
    <Ui.ComboboxProvider selectedValue={value} setSelectedValue={set} inputValue={query} setInputValue={setQuery}>
      <Ui.ComboboxLabel>Town</Ui.ComboboxLabel>
      <Ui.Combobox />
      <Ui.ComboboxPopover gutter={4} style={POPUP}>
        {towns.length > 0 ? towns.map(item) : <div>No results found</div>}
      </Ui.ComboboxPopover>
    </Ui.ComboboxProvider>
  );
}

showReact({
  select,
  'select/older': olderSelect,
  long: (value, set) => select(value, set, MANY),
  'long/searched': useSearchedSelect,
  multi: select,
  'multi/menu': (value, set) => (
    <Ui.MenuProvider values={{ towns: value }} setValues={({ towns }) => set(towns)}>
      <Ui.MenuButton>Towns: {value.join(', ')}</Ui.MenuButton>
      <Ui.Menu gutter={4} style={POPUP}>
        {TOWNS.map((town) => (
          <Ui.MenuItemCheckbox key={town} name="towns" value={town}>
            <Ui.MenuItemCheck />
            {town}
          </Ui.MenuItemCheckbox>
        ))}
      </Ui.Menu>
    </Ui.MenuProvider>
  ),
  combobox: useCombobox,
  modal: (value, set) => {
    const [open, setOpen] = useState(true);
    return (
      <Ui.Dialog
        open={open}
        onClose={() => setOpen(false)}
        backdrop={<div style={{ background: '#0006' }} />}
        style={{ position: 'fixed', inset: '20% 30%', background: '#fff', padding: 24 }}
      >
        <Ui.DialogHeading>Move the office</Ui.DialogHeading>
        {select(value, set)}
      </Ui.Dialog>
    );
  },
  radios: (value, set) => (
    <Ui.RadioProvider value={value} setValue={set}>
      <Ui.RadioGroup>
        {TOWNS.map((town) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: the component draws an input
          <label key={town}>
            <Ui.Radio value={town} /> {town}
          </label>
        ))}
      </Ui.RadioGroup>
    </Ui.RadioProvider>
  ),
  checkbox: (value, set) => (
    // biome-ignore lint/a11y/noLabelWithoutControl: the component draws an input
    <label>
      <Ui.Checkbox checked={value} onChange={(event) => set(event.target.checked)} /> Public
    </label>
  ),
  'checkbox/button': (value, set) => (
    <Ui.CheckboxProvider value={value} setValue={set}>
      <Ui.Checkbox render={<button type="button" />}>Public</Ui.Checkbox>
    </Ui.CheckboxProvider>
  ),
  tabs: (value, set) => (
    <Ui.TabProvider selectedId={value} setSelectedId={set}>
      <Ui.TabList aria-label="Account">
        {TABS.map((tab) => (
          <Ui.Tab key={tab} id={tab}>
            {tab}
          </Ui.Tab>
        ))}
      </Ui.TabList>
    </Ui.TabProvider>
  ),
});
