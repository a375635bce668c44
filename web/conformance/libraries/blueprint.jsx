import '@blueprintjs/core/lib/css/blueprint.css';
import '@blueprintjs/datetime/lib/css/blueprint-datetime.css';
import '@blueprintjs/select/lib/css/blueprint-select.css';
import {
  Button,
  Checkbox,
  Dialog,
  DialogBody,
  HTMLSelect,
  MenuItem,
  NumericInput,
  RadioGroup,
  SegmentedControl,
  Slider,
  Switch,
  Tab,
  Tabs,
  TagInput,
  Tree,
} from '@blueprintjs/core';
import { DateInput } from '@blueprintjs/datetime';
import { MultiSelect, Select, Suggest } from '@blueprintjs/select';
import { enUS } from 'date-fns/locale';
import { useState } from 'react';
import { MANY, option, REGIONS, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const listOf = (items, value) => ({
  items,
  itemPredicate: (query, town) => town.toLowerCase().includes(query.toLowerCase()),
  itemRenderer: (town, { handleClick, handleFocus, modifiers, ref }) => (
    <MenuItem
      key={town}
      ref={ref}
      text={town}
      roleStructure="listoption"
      active={modifiers.active}
      selected={[value].flat().includes(town)}
      onClick={handleClick}
      onFocus={handleFocus}
    />
  ),
  noResults: <MenuItem disabled text="No results." roleStructure="listoption" />,
});
const select = (towns, more) => (value, set) => (
  <Select {...listOf(towns, value)} onItemSelect={set} {...more}>
    <Button text={value} endIcon="caret-down" />
  </Select>
);
const toggle = (Control) => (value, set) => (
  <Control label="Public" checked={value} onChange={(event) => set(event.target.checked)} />
);

showReact({
  select: select(TOWNS, { filterable: false }),
  'select/searched': select(TOWNS),
  'select/native': (value, set) => (
    <HTMLSelect aria-label="Town" options={TOWNS} value={value} onChange={(event) => set(event.target.value)} />
  ),
  long: select(MANY),
  multi: (value, set) => {
    const remove = (town) => set(value.filter((other) => other !== town));
    return (
      <MultiSelect
        {...listOf(TOWNS, value)}
        resetOnSelect
        selectedItems={value}
        tagRenderer={String}
        onRemove={remove}
        onItemSelect={(town) => (value.includes(town) ? remove(town) : set([...value, town]))}
      />
    );
  },
  combobox: (value, set) => (
    <Suggest {...listOf(TOWNS, value)} inputValueRenderer={String} selectedItem={value} onItemSelect={set} />
  ),
  modal: (value, set) => {
    const [open, setOpen] = useState(true);
    return (
      <Dialog isOpen={open} onClose={() => setOpen(false)} title="Move the office">
        <DialogBody>{select(TOWNS)(value, set)}</DialogBody>
      </Dialog>
    );
  },
  radios: (value, set) => (
    <RadioGroup
      label="Town"
      options={TOWNS.map(option)}
      selectedValue={value}
      onChange={(event) => set(event.target.value)}
    />
  ),
  'radios/segmented': (value, set) => (
    <SegmentedControl options={TOWNS.map(option)} value={value} onValueChange={set} />
  ),
  date: (value, set) => (
    <DateInput locale={enUS} dateFnsFormat="yyyy-MM-dd" maxDate={new Date(2040, 0)} value={value} onChange={set} />
  ),
  switch: toggle(Switch),
  checkbox: toggle(Checkbox),
  slider: (value, set) => (
    <Slider
      handleHtmlProps={{ 'aria-label': 'Volume' }}
      max={100}
      stepSize={5}
      labelStepSize={50}
      value={value}
      onChange={set}
    />
  ),
  number: (value, set) => (
    <NumericInput aria-label="Guests" min={1} max={10} clampValueOnBlur defaultValue={value} onValueChange={set} />
  ),
  tags: (value, set) => <TagInput inputProps={{ 'aria-label': 'Colours' }} values={value} onChange={set} />,
  tabs: (value, set) => (
    <Tabs id="tabs" selectedTabId={value} onChange={set}>
      {TABS.map((tab) => (
        <Tab key={tab} id={tab} title={tab} />
      ))}
    </Tabs>
  ),
  tree: (value, set) => {
    const node = ({ label, children }) => ({
      id: label,
      label,
      isExpanded: true,
      isSelected: label === value,
      childNodes: children?.map(node),
    });
    return (
      <div data-group>
        <Tree contents={REGIONS.map(node)} onNodeClick={({ id }) => set(id)} />
      </div>
    );
  },
});
