import { parseDate } from '@internationalized/date';
import * as Aria from 'react-aria-components';
import { MANY, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const items = (towns) =>
  towns.map((town) => (
    <Aria.ListBoxItem key={town} id={town}>
      {town}
    </Aria.ListBoxItem>
  ));
const popup = (list) => <Aria.Popover style={{ background: '#eee' }}>{list}</Aria.Popover>;
const select = (value, set, list = <Aria.ListBox>{items(TOWNS)}</Aria.ListBox>) => (
  <Aria.Select selectionMode={Array.isArray(value) ? 'multiple' : 'single'} value={value} onChange={set}>
    <Aria.Label>Town</Aria.Label>
    <Aria.Button>
      <Aria.SelectValue />
    </Aria.Button>
    {popup(list)}
  </Aria.Select>
);

showReact({
  select,
  long: (value, set) =>
    select(
      value,
      set,
      <Aria.Virtualizer layout={Aria.ListLayout} layoutOptions={{ rowHeight: 24 }}>
        <Aria.ListBox style={{ height: 240, width: 200, overflow: 'auto' }}>{items(MANY)}</Aria.ListBox>
      </Aria.Virtualizer>,
    ),
  multi: select,
  'multi/list': (value, set) => (
    <Aria.ListBox
      aria-label="Town"
      selectionMode="multiple"
      selectedKeys={value}
      onSelectionChange={(keys) => set([...keys])}
    >
      {items(TOWNS)}
    </Aria.ListBox>
  ),
  combobox: (value, set) => (
    <Aria.ComboBox selectedKey={value} onSelectionChange={set}>
      <Aria.Label>Town</Aria.Label>
      <Aria.Input />
      <Aria.Button>▾</Aria.Button>
      {popup(<Aria.ListBox>{items(TOWNS)}</Aria.ListBox>)}
    </Aria.ComboBox>
  ),
  modal: (value, set) => (
    <Aria.ModalOverlay defaultOpen isDismissable style={{ position: 'fixed', inset: 0, background: '#0006' }}>
      <Aria.Modal style={{ margin: '10% 30%', padding: 24, background: '#fff' }}>
        <Aria.Dialog>
          <Aria.Heading slot="title">Move the office</Aria.Heading>
          {select(value, set)}
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  ),
  radios: (value, set) => (
    <Aria.RadioGroup aria-label="Town" value={value} onChange={set}>
      {TOWNS.map((town) => (
        <Aria.Radio key={town} value={town}>
          {town}
        </Aria.Radio>
      ))}
    </Aria.RadioGroup>
  ),
  date: (value, set) => (
    <Aria.DateField value={value && parseDate(value)} onChange={(day) => set(day?.toString() ?? null)}>
      <Aria.Label>Due</Aria.Label>
      <Aria.DateInput>{(segment) => <Aria.DateSegment segment={segment} />}</Aria.DateInput>
    </Aria.DateField>
  ),
  switch: (value, set) => (
    <Aria.Switch isSelected={value} onChange={set}>
      Public
    </Aria.Switch>
  ),
  checkbox: (value, set) => (
    <Aria.Checkbox isSelected={value} onChange={set}>
      Public
    </Aria.Checkbox>
  ),
  slider: (value, set) => (
    <Aria.Slider aria-label="Volume" step={5} value={value} onChange={set}>
      <Aria.SliderTrack style={{ height: 20 }}>
        <Aria.SliderThumb style={{ width: 20, height: 20, background: '#333' }} />
      </Aria.SliderTrack>
    </Aria.Slider>
  ),
  number: (value, set) => (
    <Aria.NumberField aria-label="Guests" minValue={1} maxValue={10} value={value} onChange={set}>
      <Aria.Input />
    </Aria.NumberField>
  ),
  tabs: (value, set) => (
    <Aria.Tabs selectedKey={value} onSelectionChange={set}>
      <Aria.TabList aria-label="Pages">
        {TABS.map((tab) => (
          <Aria.Tab key={tab} id={tab}>
            {tab}
          </Aria.Tab>
        ))}
      </Aria.TabList>
    </Aria.Tabs>
  ),
  grid: (value, set) => (
    <Aria.Table
      aria-label="Towns"
      selectionMode="multiple"
      selectedKeys={value}
      onSelectionChange={(keys) => set([...keys])}
    >
      <Aria.TableHeader>
        <Aria.Column>Pick</Aria.Column>
        <Aria.Column isRowHeader>Town</Aria.Column>
      </Aria.TableHeader>
      <Aria.TableBody>
        {TOWNS.map((town) => (
          <Aria.Row key={town} id={town}>
            <Aria.Cell>
              <Aria.Checkbox slot="selection">☐</Aria.Checkbox>
            </Aria.Cell>
            <Aria.Cell>{town}</Aria.Cell>
          </Aria.Row>
        ))}
      </Aria.TableBody>
    </Aria.Table>
  ),
});
