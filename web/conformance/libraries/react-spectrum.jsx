import * as Spectrum from '@adobe/react-spectrum';
import { parseDate } from '@internationalized/date';
import { useState } from 'react';
import { MANY, REGIONS, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const items = (labels) => labels.map((label) => <Spectrum.Item key={label}>{label}</Spectrum.Item>);
const picker =
  (Picker, towns = TOWNS) =>
  (value, set) => (
    <Picker label="Town" selectedKey={value} onSelectionChange={set}>
      {items(towns)}
    </Picker>
  );
const date = (Field) => (value, set) => (
  <Field label="Due" value={value && parseDate(value)} onChange={(day) => set(day?.toString() ?? null)} />
);
const toggle = (Toggle) => (value, set) => (
  <Toggle isSelected={value} onChange={set}>
    Public
  </Toggle>
);
const several = (value, set) => ({
  'aria-label': 'Town',
  selectionMode: 'multiple',
  selectedKeys: value,
  onSelectionChange: (keys) => set(keys === 'all' ? TOWNS : [...keys]),
});
const branch = ({ label, children }) => (
  <Spectrum.TreeViewItem key={label} id={label} textValue={label}>
    <Spectrum.TreeViewItemContent>
      <Spectrum.Text>{label}</Spectrum.Text>
    </Spectrum.TreeViewItemContent>
    {children?.map(branch)}
  </Spectrum.TreeViewItem>
);

showReact(
  {
    select: picker(Spectrum.Picker),
    long: picker(Spectrum.Picker, MANY),
    multi: (value, set) => (
      <Spectrum.ListBox width="size-2400" {...several(value, set)}>
        {items(TOWNS)}
      </Spectrum.ListBox>
    ),
    combobox: picker(Spectrum.ComboBox),
    modal: (value, set) => {
      const [open, setOpen] = useState(true);
      return (
        <Spectrum.DialogContainer isDismissable onDismiss={() => setOpen(false)}>
          {open && (
            <Spectrum.Dialog>
              <Spectrum.Heading>Move the office</Spectrum.Heading>
              <Spectrum.Content>{picker(Spectrum.Picker)(value, set)}</Spectrum.Content>
            </Spectrum.Dialog>
          )}
        </Spectrum.DialogContainer>
      );
    },
    radios: (value, set) => (
      <Spectrum.RadioGroup label="Town" value={value} onChange={set}>
        {TOWNS.map((town) => (
          <Spectrum.Radio key={town} value={town}>
            {town}
          </Spectrum.Radio>
        ))}
      </Spectrum.RadioGroup>
    ),
    'radios/buttons': (value, set) => (
      <Spectrum.ActionGroup
        aria-label="Town"
        selectionMode="single"
        selectedKeys={[value]}
        onSelectionChange={([town]) => set(town ?? null)}
      >
        {items(TOWNS)}
      </Spectrum.ActionGroup>
    ),
    date: date(Spectrum.DateField),
    'date/picker': date(Spectrum.DatePicker),
    switch: toggle(Spectrum.Switch),
    checkbox: toggle(Spectrum.Checkbox),
    slider: (value, set) => <Spectrum.Slider label="Volume" step={5} value={value} onChange={set} />,
    number: (value, set) => (
      <Spectrum.NumberField label="Guests" minValue={1} maxValue={10} value={value} onChange={set} />
    ),
    tabs: (value, set) => (
      <Spectrum.Tabs aria-label="Pages" selectedKey={value} onSelectionChange={set}>
        <Spectrum.TabList>{items(TABS)}</Spectrum.TabList>
        <Spectrum.TabPanels>{items(TABS)}</Spectrum.TabPanels>
      </Spectrum.Tabs>
    ),
    tree: (value, set) => (
      <Spectrum.TreeView
        data-group
        aria-label="Town"
        height="size-3000"
        selectionMode="single"
        defaultExpandedKeys={REGIONS.map((region) => region.label)}
        selectedKeys={[value]}
        onSelectionChange={([town]) => set(town ?? null)}
      >
        {REGIONS.map(branch)}
      </Spectrum.TreeView>
    ),
    grid: (value, set) => (
      <Spectrum.TableView {...several(value, set)}>
        <Spectrum.TableHeader>
          <Spectrum.Column>Town</Spectrum.Column>
        </Spectrum.TableHeader>
        <Spectrum.TableBody>
          {TOWNS.map((town) => (
            <Spectrum.Row key={town}>
              <Spectrum.Cell>{town}</Spectrum.Cell>
            </Spectrum.Row>
          ))}
        </Spectrum.TableBody>
      </Spectrum.TableView>
    ),
    'grid/list': (value, set) => <Spectrum.ListView {...several(value, set)}>{items(TOWNS)}</Spectrum.ListView>,
  },
  ({ children }) => (
    <Spectrum.Provider theme={Spectrum.defaultTheme} locale="en-US">
      {children}
    </Spectrum.Provider>
  ),
);
