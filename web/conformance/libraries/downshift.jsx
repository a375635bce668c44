import { useCombobox, useSelect, useTagGroup } from 'downshift';
import { useState } from 'react';
import { MANY, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const POPUP = { position: 'absolute', width: 240, maxHeight: 240, margin: 0, padding: 0, overflow: 'auto' };
const matching = (towns, query) => towns.filter((town) => town.toLowerCase().includes(query.toLowerCase()));

// biome-ignore lint/a11y/noLabelWithoutControl: the hook names the control
const label = (hook) => <label {...hook.getLabelProps()}>Town</label>;
const menu = (hook, towns, draw = (town) => town) => (
  <ul {...hook.getMenuProps()} style={{ ...POPUP, display: hook.isOpen ? 'block' : 'none' }}>
    {hook.isOpen &&
      towns.map((town, index) => (
        <li
          key={town}
          style={{
            background: hook.highlightedIndex === index ? '#9cf' : '#eee',
            fontWeight: hook.selectedItem === town ? 'bold' : 'normal',
          }}
          {...hook.getItemProps({ item: town, index })}
        >
          {draw(town)}
        </li>
      ))}
  </ul>
);
const button = (hook, text) => (
  <div {...hook.getToggleButtonProps()} style={{ width: 240, border: '1px solid', cursor: 'pointer' }}>
    <span>{text}</span> <span>{hook.isOpen ? '↑' : '↓'}</span>
  </div>
);
const input = (hook) => (
  <div>
    <input {...hook.getInputProps()} />
    <button type="button" aria-label="toggle menu" {...hook.getToggleButtonProps()}>
      {hook.isOpen ? '↑' : '↓'}
    </button>
  </div>
);

function useTown(value, set, towns = TOWNS) {
  const hook = useSelect({ items: towns, selectedItem: value, onSelectedItemChange: (to) => set(to.selectedItem) });
  return (
    <div>
      {label(hook)}
      {button(hook, value)}
      {menu(hook, towns)}
    </div>
  );
}

function useTickedTowns(value, set) {
  const { ItemClick, ToggleButtonKeyDownEnter, ToggleButtonKeyDownSpaceButton } = useSelect.stateChangeTypes;
  const hook = useSelect({
    items: TOWNS,
    selectedItem: null,
    stateReducer: ({ highlightedIndex }, { type, changes }) =>
      [ItemClick, ToggleButtonKeyDownEnter, ToggleButtonKeyDownSpaceButton].includes(type)
        ? { ...changes, isOpen: true, highlightedIndex }
        : changes,
    onSelectedItemChange: ({ selectedItem: town }) =>
      town && set(value.includes(town) ? value.filter((other) => other !== town) : [...value, town]),
  });
  return (
    <div>
      {label(hook)}
      {button(hook, value.join(', '))}
      {menu(hook, TOWNS, (town) => (
        <>
          <input type="checkbox" checked={value.includes(town)} readOnly /> {town}
        </>
      ))}
    </div>
  );
}

function useSearchedTown(value, set, all = TOWNS) {
  const [towns, setTowns] = useState(all);
  const hook = useCombobox({
    items: towns,
    selectedItem: value,
    onSelectedItemChange: (to) => set(to.selectedItem),
    onInputValueChange: (to) => setTowns(matching(all, to.inputValue)),
  });
  return (
    <div>
      {label(hook)}
      {input(hook)}
      {menu(hook, towns)}
    </div>
  );
}

function useTaggedTowns(value, set) {
  const [query, setQuery] = useState('');
  const tags = useTagGroup({ items: value, onItemsChange: (to) => set(to.items) });
  const towns = matching(TOWNS, query).filter((town) => !value.includes(town));
  const hook = useCombobox({
    items: towns,
    inputValue: query,
    selectedItem: null,
    onInputValueChange: (to) => setQuery(to.inputValue),
    onSelectedItemChange: (to) => to.selectedItem && tags.addItem(to.selectedItem),
    stateReducer: (_, { type, changes }) =>
      changes.selectedItem && type !== useCombobox.stateChangeTypes.InputBlur
        ? { ...changes, inputValue: '', highlightedIndex: 0, isOpen: true }
        : changes,
  });
  return (
    <div>
      <div {...tags.getTagGroupProps({ 'aria-label': 'Chosen towns' })}>
        {value.map((town, index) => (
          <span key={town} {...tags.getTagProps({ index, 'aria-label': town })}>
            {town}
            <button type="button" {...tags.getTagRemoveProps({ index, 'aria-label': 'remove' })}>
              ✕
            </button>
          </span>
        ))}
      </div>
      {label(hook)}
      {input(hook)}
      {menu(hook, towns)}
    </div>
  );
}

showReact({
  select: useTown,
  long: (value, set) => useTown(value, set, MANY),
  'long/searched': (value, set) => useSearchedTown(value, set, MANY),
  multi: useTickedTowns,
  'multi/tags': useTaggedTowns,
  combobox: useSearchedTown,
});
