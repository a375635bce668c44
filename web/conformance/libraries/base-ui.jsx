import { Checkbox, Combobox, NumberField, Select, Slider, Switch, Tabs } from '@base-ui/react';
import { MANY, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const POPUP = { background: '#eee', padding: 8, maxHeight: 240, overflow: 'auto' };
const select = (value, set, towns = TOWNS) => (
  <Select.Root multiple={Array.isArray(value)} value={value} onValueChange={set}>
    <Select.Trigger aria-label="Town">
      <Select.Value />
    </Select.Trigger>
    <Select.Portal>
      <Select.Positioner>
        <Select.Popup style={POPUP}>
          {towns.map((town) => (
            <Select.Item key={town} value={town}>
              <Select.ItemText>{town}</Select.ItemText>
            </Select.Item>
          ))}
        </Select.Popup>
      </Select.Positioner>
    </Select.Portal>
  </Select.Root>
);

showReact({
  select,
  long: (value, set) => select(value, set, MANY),
  multi: select,
  combobox: (value, set) => (
    <Combobox.Root items={TOWNS} value={value} onValueChange={set}>
      <Combobox.Input aria-label="Town" />
      <Combobox.Portal>
        <Combobox.Positioner>
          <Combobox.Popup style={POPUP}>
            <Combobox.Empty>No towns</Combobox.Empty>
            <Combobox.List>
              {(town) => (
                <Combobox.Item key={town} value={town}>
                  {town}
                </Combobox.Item>
              )}
            </Combobox.List>
          </Combobox.Popup>
        </Combobox.Positioner>
      </Combobox.Portal>
    </Combobox.Root>
  ),
  switch: (value, set) => (
    <Switch.Root checked={value} onCheckedChange={set}>
      Public
    </Switch.Root>
  ),
  checkbox: (value, set) => (
    <Checkbox.Root checked={value} onCheckedChange={set}>
      Public
    </Checkbox.Root>
  ),
  slider: (value, set) => (
    <Slider.Root step={5} value={value} onValueChange={set}>
      <Slider.Control>
        <Slider.Track style={{ height: 20 }}>
          <Slider.Thumb aria-label="Volume" style={{ width: 20, height: 20, background: '#333' }} />
        </Slider.Track>
      </Slider.Control>
    </Slider.Root>
  ),
  number: (value, set) => (
    <NumberField.Root min={1} max={10} value={value} onValueChange={set}>
      <NumberField.Input aria-label="Guests" />
    </NumberField.Root>
  ),
  tabs: (value, set) => (
    <Tabs.Root value={value} onValueChange={set}>
      <Tabs.List>
        {TABS.map((tab) => (
          <Tabs.Tab key={tab} value={tab}>
            {tab}
          </Tabs.Tab>
        ))}
      </Tabs.List>
    </Tabs.Root>
  ),
});
