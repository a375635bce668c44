import {
  ChakraProvider,
  Checkbox,
  Combobox,
  createListCollection,
  createTreeCollection,
  DatePicker,
  Dialog,
  defaultSystem,
  Field,
  NumberInput,
  Portal,
  parseDate,
  RadioGroup,
  Select,
  Slider,
  Switch,
  Table,
  Tabs,
  TagsInput,
  TreeView,
  useFilter,
  useListCollection,
} from '@chakra-ui/react';
import { MANY, option, REGIONS, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const towns = createListCollection({ items: TOWNS.map(option) });
const many = createListCollection({ items: MANY.map(option) });
const regions = createTreeCollection({ rootNode: { value: 'root', children: REGIONS } });

function TownSelect({ value, set, collection = towns, portalled = true }) {
  const multiple = Array.isArray(value);
  return (
    <Select.Root
      collection={collection}
      multiple={multiple}
      value={[value].flat()}
      onValueChange={(next) => set(multiple ? next.value : next.value[0])}
    >
      <Select.HiddenSelect />
      <Select.Label>Town</Select.Label>
      <Select.Control>
        <Select.Trigger>
          <Select.ValueText placeholder="Select a town" />
        </Select.Trigger>
        <Select.IndicatorGroup>
          <Select.Indicator />
        </Select.IndicatorGroup>
      </Select.Control>
      <Portal disabled={!portalled}>
        <Select.Positioner>
          <Select.Content>
            {collection.items.map((item) => (
              <Select.Item item={item} key={item.value}>
                {item.label}
                <Select.ItemIndicator />
              </Select.Item>
            ))}
          </Select.Content>
        </Select.Positioner>
      </Portal>
    </Select.Root>
  );
}

function TownSearch({ value, set }) {
  const { contains } = useFilter({ sensitivity: 'base' });
  const { collection, filter } = useListCollection({ initialItems: towns.items, filter: contains });
  return (
    <Combobox.Root
      collection={collection}
      value={value ? [value] : []}
      onValueChange={(next) => set(next.value[0])}
      onInputValueChange={(next) => filter(next.inputValue)}
    >
      <Combobox.Label>Town</Combobox.Label>
      <Combobox.Control>
        <Combobox.Input placeholder="Type to search" />
        <Combobox.IndicatorGroup>
          <Combobox.ClearTrigger />
          <Combobox.Trigger />
        </Combobox.IndicatorGroup>
      </Combobox.Control>
      <Portal>
        <Combobox.Positioner>
          <Combobox.Content>
            <Combobox.Empty>No items found</Combobox.Empty>
            {collection.items.map((item) => (
              <Combobox.Item item={item} key={item.value}>
                {item.label}
                <Combobox.ItemIndicator />
              </Combobox.Item>
            ))}
          </Combobox.Content>
        </Combobox.Positioner>
      </Portal>
    </Combobox.Root>
  );
}

const checkbox = (checked, set, label, more) => (
  <Checkbox.Root checked={checked} onCheckedChange={(next) => set(next.checked)} {...more}>
    <Checkbox.HiddenInput />
    <Checkbox.Control />
    {label && <Checkbox.Label>{label}</Checkbox.Label>}
  </Checkbox.Root>
);

showReact(
  {
    select: (value, set) => <TownSelect value={value} set={set} />,
    long: (value, set) => <TownSelect value={value} set={set} collection={many} />,
    multi: (value, set) => <TownSelect value={value} set={set} />,
    combobox: (value, set) => <TownSearch value={value} set={set} />,
    modal: (value, set) => (
      <Dialog.Root defaultOpen lazyMount unmountOnExit>
        <Portal>
          <Dialog.Backdrop />
          <Dialog.Positioner>
            <Dialog.Content>
              <Dialog.Header>
                <Dialog.Title>Move the office</Dialog.Title>
              </Dialog.Header>
              <Dialog.Body>
                <TownSelect value={value} set={set} portalled={false} />
              </Dialog.Body>
            </Dialog.Content>
          </Dialog.Positioner>
        </Portal>
      </Dialog.Root>
    ),
    radios: (value, set) => (
      <RadioGroup.Root value={value} onValueChange={(next) => set(next.value)}>
        {TOWNS.map((town) => (
          <RadioGroup.Item key={town} value={town}>
            <RadioGroup.ItemHiddenInput />
            <RadioGroup.ItemIndicator />
            <RadioGroup.ItemText>{town}</RadioGroup.ItemText>
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
    ),
    date: (value, set) => (
      <DatePicker.Root value={value ? [parseDate(value)] : []} onValueChange={(next) => set(next.value[0]?.toString())}>
        <DatePicker.Label>Due</DatePicker.Label>
        <DatePicker.Control>
          <DatePicker.Input />
          <DatePicker.IndicatorGroup>
            <DatePicker.Trigger>▦</DatePicker.Trigger>
          </DatePicker.IndicatorGroup>
        </DatePicker.Control>
        <Portal>
          <DatePicker.Positioner>
            <DatePicker.Content>
              <DatePicker.View view="day">
                <DatePicker.Header />
                <DatePicker.DayTable />
              </DatePicker.View>
            </DatePicker.Content>
          </DatePicker.Positioner>
        </Portal>
      </DatePicker.Root>
    ),
    switch: (value, set) => (
      <Switch.Root checked={value} onCheckedChange={(next) => set(next.checked)}>
        <Switch.HiddenInput />
        <Switch.Control />
        <Switch.Label>Public</Switch.Label>
      </Switch.Root>
    ),
    checkbox: (value, set) => checkbox(value, set, 'Public'),
    slider: (value, set) => (
      <Slider.Root step={5} value={[value]} onValueChange={(next) => set(next.value[0])}>
        <Slider.Label>Volume</Slider.Label>
        <Slider.Control>
          <Slider.Track>
            <Slider.Range />
          </Slider.Track>
          <Slider.Thumbs />
        </Slider.Control>
      </Slider.Root>
    ),
    number: (value, set) => (
      <Field.Root>
        <Field.Label>Guests</Field.Label>
        <NumberInput.Root
          min={1}
          max={10}
          defaultValue={String(value)}
          onValueChange={(next) => set(next.valueAsNumber)}
        >
          <NumberInput.Control />
          <NumberInput.Input />
        </NumberInput.Root>
      </Field.Root>
    ),
    tags: (value, set) => (
      <TagsInput.Root value={value} onValueChange={(next) => set(next.value)}>
        <TagsInput.Label>Colours</TagsInput.Label>
        <TagsInput.Control>
          <TagsInput.Items />
          <TagsInput.Input placeholder="Add a colour" />
        </TagsInput.Control>
      </TagsInput.Root>
    ),
    tabs: (value, set) => (
      <Tabs.Root value={value} onValueChange={(next) => set(next.value)}>
        <Tabs.List>
          {TABS.map((tab) => (
            <Tabs.Trigger key={tab} value={tab}>
              {tab}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
      </Tabs.Root>
    ),
    tree: (value, set) => (
      <TreeView.Root
        collection={regions}
        defaultExpandedValue={['Norway', 'Peru']}
        selectedValue={[value]}
        onSelectionChange={(next) => set(next.selectedValue[0])}
      >
        <TreeView.Label>Town</TreeView.Label>
        <TreeView.Tree>
          <TreeView.Node
            render={({ node, nodeState }) =>
              nodeState.isBranch ? (
                <TreeView.BranchControl>
                  <TreeView.BranchText>{node.label}</TreeView.BranchText>
                </TreeView.BranchControl>
              ) : (
                <TreeView.Item>
                  <TreeView.ItemText>{node.label}</TreeView.ItemText>
                </TreeView.Item>
              )
            }
          />
        </TreeView.Tree>
      </TreeView.Root>
    ),
    grid: (value, set) => (
      <Table.Root>
        <Table.Body>
          {TOWNS.map((town) => (
            <Table.Row key={town}>
              <Table.Cell>
                {checkbox(
                  value.includes(town),
                  (checked) => set(checked ? [...value, town] : value.filter((other) => other !== town)),
                  null,
                  { 'aria-label': 'Select row' },
                )}
              </Table.Cell>
              <Table.Cell>{town}</Table.Cell>
            </Table.Row>
          ))}
        </Table.Body>
      </Table.Root>
    ),
  },
  ({ children }) => <ChakraProvider value={defaultSystem}>{children}</ChakraProvider>,
);
