import {
  Cascader,
  Checkbox,
  DatePicker,
  InputNumber,
  Modal,
  Radio,
  Select,
  Slider,
  Switch,
  Table,
  Tabs,
  Tree,
} from 'antd';
import dayjs from 'dayjs';
import { useState } from 'react';
import { MANY, option, REGIONS, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const select = (value, set, more) => (
  <Select aria-label="Town" style={{ width: 300 }} options={TOWNS.map(option)} value={value} onChange={set} {...more} />
);
const pathTo = (town) => [REGIONS.find(({ children }) => children.some(({ value }) => value === town)).value, town];

showReact({
  select,
  long: (value, set) => select(value, set, { options: MANY.map(option) }),
  multi: (value, set) => select(value, set, { mode: 'multiple' }),
  'multi/counted': (value, set) => select(value, set, { mode: 'multiple', maxTagCount: 1 }),
  combobox: (value, set) => select(value, set, { showSearch: true, allowClear: true }),
  cascader: (value, set) => (
    <Cascader aria-label="Town" options={REGIONS} value={pathTo(value)} onChange={(path) => set(path.at(-1))} />
  ),
  modal: (value, set) => {
    const [open, setOpen] = useState(true);
    return (
      <Modal open={open} onCancel={() => setOpen(false)} title="Move the office" footer={null}>
        {select(value, set)}
      </Modal>
    );
  },
  radios: (value, set) => <Radio.Group options={TOWNS} value={value} onChange={(event) => set(event.target.value)} />,
  calendar: (value, set) => (
    <DatePicker inputReadOnly aria-label="Due" value={value && dayjs(value)} onChange={(_, text) => set(text)} />
  ),
  date: (value, set) => <DatePicker aria-label="Due" value={value && dayjs(value)} onChange={(_, text) => set(text)} />,
  switch: (value, set) => <Switch aria-label="Public" checked={value} onChange={set} />,
  checkbox: (value, set) => (
    <Checkbox checked={value} onChange={(event) => set(event.target.checked)}>
      Public
    </Checkbox>
  ),
  slider: (value, set) => <Slider step={5} value={value} onChange={set} />,
  number: (value, set) => <InputNumber aria-label="Guests" min={1} max={10} value={value} onChange={set} />,
  tags: (value, set) => select(value, set, { mode: 'tags', options: [], tokenSeparators: [','] }),
  tabs: (value, set) => <Tabs activeKey={value} onChange={set} items={TABS.map((key) => ({ key, label: key }))} />,
  tree: (value, set) => (
    <Tree
      defaultExpandAll
      treeData={REGIONS}
      fieldNames={{ key: 'value', title: 'label' }}
      selectedKeys={[value]}
      onSelect={([key]) => set(key)}
    />
  ),
  grid: (value, set) => (
    <Table
      rowKey="value"
      dataSource={TOWNS.map(option)}
      columns={[{ title: 'Town', dataIndex: 'label' }]}
      rowSelection={{ selectedRowKeys: value, onChange: set }}
    />
  ),
});
