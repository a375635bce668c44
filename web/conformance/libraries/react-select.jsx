import Select from 'react-select';
import { option, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const common = { 'aria-label': 'Town', options: TOWNS.map(option) };

showReact({
  select: (value, set) => (
    <Select {...common} isSearchable={false} value={option(value)} onChange={(next) => set(next.value)} />
  ),
  multi: (value, set) => (
    <Select {...common} isMulti value={value.map(option)} onChange={(next) => set(next.map((town) => town.value))} />
  ),
  combobox: (value, set) => (
    <Select {...common} isClearable value={value && option(value)} onChange={(next) => set(next?.value ?? null)} />
  ),
});
