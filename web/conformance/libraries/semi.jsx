import '@douyinfe/semi-ui/react19-adapter';
import {
  AutoComplete,
  Cascader,
  Checkbox,
  DatePicker,
  InputNumber,
  LocaleProvider,
  Modal,
  Radio,
  RadioGroup,
  Select,
  Slider,
  Switch,
  Table,
  Tabs,
  TagInput,
  Tree,
  TreeSelect,
} from '@douyinfe/semi-ui';
import english from '@douyinfe/semi-ui/lib/es/locale/source/en_US';
import { useState } from 'react';
import { isoDay, MANY, option, REGIONS, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const WIDE = { width: 300 };
const keyed = (node) => ({ ...node, key: node.value, children: node.children?.map(keyed) });
const TREE = REGIONS.map(keyed);

const picker = (Picker, more) => (value, set) => (
  <>
    <div id="town">Town</div>
    <Picker aria-labelledby="town" style={WIDE} value={value} onChange={set} {...more} />
  </>
);
const select = (more) => picker(Select, { optionList: TOWNS.map(option), ...more });
const radios = (type) => (value, set) => (
  <RadioGroup
    data-group
    type={type}
    name="town"
    aria-label="Town"
    value={value}
    onChange={(event) => set(event.target.value)}
  >
    {TOWNS.map((town) => (
      <Radio key={town} value={town}>
        {town}
      </Radio>
    ))}
  </RadioGroup>
);

showReact(
  {
    select: select(),
    'select/tree': picker(TreeSelect, { treeData: TREE, defaultExpandAll: true }),
    long: select({ optionList: MANY.map(option), virtualize: { height: 270, width: '100%', itemSize: 36 } }),
    multi: select({ multiple: true }),
    'multi/filtered': select({ multiple: true, filter: true }),
    combobox: select({ filter: true }),
    'combobox/suggested': (value, set) => {
      const [text, setText] = useState(value);
      const data = TOWNS.filter((town) => town.toLowerCase().includes(text.toLowerCase()));
      return <AutoComplete aria-label="Town" data={data} value={text} onChange={setText} onSelect={set} />;
    },
    cascader: (value, set) => {
      const region = REGIONS.find(({ children }) => children.some((town) => town.value === value));
      return picker(Cascader, { treeData: REGIONS })([region.value, value], (path) => set(path.at(-1)));
    },
    modal: (value, set) => {
      const [open, setOpen] = useState(true);
      const close = () => setOpen(false);
      return (
        <Modal title="Move the office" visible={open} onOk={close} onCancel={close}>
          {select()(value, set)}
        </Modal>
      );
    },
    radios: radios('default'),
    'radios/buttons': radios('button'),
    calendar: (value, set) => (
      <DatePicker inputReadOnly aria-label="Due" value={value} onChange={(day) => set(isoDay(day))} />
    ),
    date: (value, set) => <DatePicker aria-label="Due" value={value} onChange={(day) => set(isoDay(day))} />,
    switch: (value, set) => <Switch aria-label="Public" checked={value} onChange={set} />,
    checkbox: (value, set) => (
      <Checkbox checked={value} onChange={(event) => set(event.target.checked)}>
        Public
      </Checkbox>
    ),
    slider: (value, set) => <Slider aria-label="Volume" step={5} value={value} onChange={set} />,
    number: (value, set) => <InputNumber aria-label="Guests" min={1} max={10} value={value} onChange={set} />,
    // It splits the text at its commas on Enter, and leaves the spaces in.
    tags: (value, set) => (
      <TagInput
        aria-label="Colours"
        value={value}
        onChange={(tags) => set([...new Set(tags.map((tag) => tag.trim()))])}
      />
    ),
    tabs: (value, set) => (
      <Tabs activeKey={value} onChange={set}>
        {TABS.map((tab) => (
          <Tabs.TabPane key={tab} itemKey={tab} tab={tab} />
        ))}
      </Tabs>
    ),
    tree: (value, set) => <Tree aria-label="Town" treeData={TREE} defaultExpandAll value={value} onChange={set} />,
    grid: (value, set) => (
      <Table
        columns={[{ title: 'Town', dataIndex: 'label' }]}
        dataSource={TOWNS.map(option)}
        rowKey="value"
        pagination={false}
        rowSelection={{ selectedRowKeys: value, onChange: set }}
      />
    ),
  },
  ({ children }) => <LocaleProvider locale={english}>{children}</LocaleProvider>,
);
