// Version 10 is the last under the MIT licence.
import 'primereact/resources/themes/lara-light-cyan/theme.css';
import { PrimeReactProvider } from 'primereact/api';
import { AutoComplete } from 'primereact/autocomplete';
import { Calendar } from 'primereact/calendar';
import { CascadeSelect } from 'primereact/cascadeselect';
import { Checkbox } from 'primereact/checkbox';
import { Chips } from 'primereact/chips';
import { Column } from 'primereact/column';
import { DataTable } from 'primereact/datatable';
import { Dialog } from 'primereact/dialog';
import { Dropdown } from 'primereact/dropdown';
import { InputNumber } from 'primereact/inputnumber';
import { InputSwitch } from 'primereact/inputswitch';
import { ListBox } from 'primereact/listbox';
import { MultiSelect } from 'primereact/multiselect';
import { RadioButton } from 'primereact/radiobutton';
import { SelectButton } from 'primereact/selectbutton';
import { Slider } from 'primereact/slider';
import { TabPanel, TabView } from 'primereact/tabview';
import { Tree } from 'primereact/tree';
import { TreeSelect } from 'primereact/treeselect';
import { useState } from 'react';
import { isoDay, MANY, option, REGIONS, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const node = ({ label, children }) => ({ key: label, label, children: children?.map(node) });
const TREE = REGIONS.map(node);
const EXPANDED = { Norway: true, Peru: true };

const field = (Field, more) => (value, set) => (
  <Field aria-label="Town" style={{ width: 300 }} value={value} onChange={(event) => set(event.value)} {...more} />
);
const picker = (Picker, more) => field(Picker, { options: TOWNS, ...more });

showReact(
  {
    select: picker(Dropdown),
    'select/filtered': picker(Dropdown, { filter: true, options: TOWNS.map(option) }),
    'select/list': picker(ListBox),
    'select/tree': (value, set) => {
      const [expanded, setExpanded] = useState(EXPANDED);
      const onToggle = (event) => setExpanded(event.value);
      return picker(TreeSelect, { options: TREE, expandedKeys: expanded, onToggle })(value, set);
    },
    long: picker(Dropdown, { options: MANY.map(option), virtualScrollerOptions: { itemSize: 38 } }),
    multi: picker(MultiSelect),
    'multi/chips': picker(MultiSelect, { display: 'chip', filter: true, options: TOWNS.map(option) }),
    combobox: (value, set) => {
      const [suggestions, suggest] = useState([]);
      const completeMethod = ({ query }) =>
        suggest(TOWNS.filter((town) => town.toLowerCase().includes(query.toLowerCase())));
      return field(AutoComplete, { suggestions, completeMethod, dropdown: true, forceSelection: true })(value, set);
    },
    cascader: picker(CascadeSelect, {
      options: REGIONS,
      optionLabel: 'label',
      optionValue: 'value',
      optionGroupLabel: 'label',
      optionGroupChildren: ['children'],
    }),
    modal: (value, set) => {
      const [open, setOpen] = useState(true);
      return (
        <Dialog header="Move the office" visible={open} onHide={() => setOpen(false)}>
          {picker(Dropdown)(value, set)}
        </Dialog>
      );
    },
    radios: (value, set) => (
      <div data-group>
        {TOWNS.map((town) => (
          <div key={town}>
            <RadioButton
              inputId={town}
              name="town"
              value={town}
              checked={value === town}
              onChange={(event) => set(event.value)}
            />
            <label htmlFor={town}>{town}</label>
          </div>
        ))}
      </div>
    ),
    'radios/buttons': picker(SelectButton, { 'data-group': true, style: undefined }),
    date: (value, set) => {
      const [date, setDate] = useState(new Date(`${value}T12:00`));
      const change = (event) => {
        setDate(event.value);
        set(isoDay(event.value));
      };
      return <Calendar ariaLabel="Due" dateFormat="yy-mm-dd" value={date} onChange={change} />;
    },
    switch: (value, set) => <InputSwitch aria-label="Public" checked={value} onChange={(event) => set(event.value)} />,
    checkbox: (value, set) => <Checkbox aria-label="Public" checked={value} onChange={(event) => set(event.checked)} />,
    slider: field(Slider, { 'aria-label': 'Volume', step: 5 }),
    number: (value, set) => (
      <InputNumber aria-label="Guests" min={1} max={10} value={value} onValueChange={(event) => set(event.value)} />
    ),
    tags: field(Chips, { 'aria-label': 'Colours', separator: ',' }),
    tabs: (value, set) => (
      <TabView activeIndex={TABS.indexOf(value)} onTabChange={(event) => set(TABS[event.index])}>
        {TABS.map((tab) => (
          <TabPanel key={tab} header={tab} />
        ))}
      </TabView>
    ),
    tree: (value, set) => (
      <Tree
        value={TREE}
        expandedKeys={EXPANDED}
        selectionMode="single"
        selectionKeys={value}
        onSelectionChange={(event) => set(event.value)}
      />
    ),
    grid: (value, set) => (
      <DataTable
        value={TOWNS.map(option)}
        dataKey="value"
        selectionMode="checkbox"
        selection={value.map(option)}
        onSelectionChange={(event) => set(event.value.map((row) => row.value))}
      >
        <Column selectionMode="multiple" />
        <Column field="label" header="Town" />
      </DataTable>
    ),
  },
  PrimeReactProvider,
);
