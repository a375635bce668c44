import { Checkbox, Dialog, DropdownMenu, RadioGroup, Select, Slider, Switch, Tabs } from 'radix-ui';
import { MANY, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const POPUP = { background: '#eee', padding: 8 };
const select = (value, set, towns = TOWNS) => (
  <Select.Root value={value} onValueChange={set}>
    <Select.Trigger aria-label="Town">
      <Select.Value />
    </Select.Trigger>
    <Select.Portal>
      <Select.Content style={POPUP}>
        <Select.Viewport>
          {towns.map((town) => (
            <Select.Item key={town} value={town}>
              <Select.ItemText>{town}</Select.ItemText>
            </Select.Item>
          ))}
        </Select.Viewport>
      </Select.Content>
    </Select.Portal>
  </Select.Root>
);

showReact({
  select,
  long: (value, set) => select(value, set, MANY),
  multi: (value, set) => (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger>Towns: {value.join(', ')}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content style={POPUP}>
          {TOWNS.map((town) => (
            <DropdownMenu.CheckboxItem
              key={town}
              checked={value.includes(town)}
              onCheckedChange={(on) => set(on ? [...value, town] : value.filter((other) => other !== town))}
            >
              {town}
            </DropdownMenu.CheckboxItem>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  ),
  modal: (value, set) => (
    <Dialog.Root defaultOpen>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: 'fixed', inset: 0, background: '#0006' }} />
        <Dialog.Content style={{ position: 'fixed', inset: '20% 30%', background: '#fff', padding: 24 }}>
          <Dialog.Title>Move the office</Dialog.Title>
          {select(value, set)}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  ),
  radios: (value, set) => (
    <RadioGroup.Root value={value} onValueChange={set}>
      {TOWNS.map((town) => (
        <RadioGroup.Item key={town} value={town}>
          {town}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  ),
  switch: (value, set) => (
    <Switch.Root aria-label="Public" style={{ width: 40, height: 20 }} checked={value} onCheckedChange={set} />
  ),
  checkbox: (value, set) => (
    <Checkbox.Root aria-label="Public" style={{ width: 20, height: 20 }} checked={value} onCheckedChange={set} />
  ),
  slider: (value, set) => (
    <Slider.Root
      step={5}
      value={[value]}
      onValueChange={([next]) => set(next)}
      style={{ position: 'relative', display: 'flex', height: 20 }}
    >
      <Slider.Thumb aria-label="Volume" style={{ display: 'block', width: 20, height: 20, background: '#333' }} />
    </Slider.Root>
  ),
  tabs: (value, set) => (
    <Tabs.Root value={value} onValueChange={set}>
      <Tabs.List>
        {TABS.map((tab) => (
          <Tabs.Trigger key={tab} value={tab}>
            {tab}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
    </Tabs.Root>
  ),
});
