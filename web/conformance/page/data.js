// What every library's widgets offer and start with, so that the same commands fit them all.
export const TOWNS = ['Bergen', 'Lima', 'Oslo', 'Porto', 'Quito'];
export const MANY = Array.from({ length: 300 }, (_, n) => `Town ${n}`);
export const TABS = ['Profile', 'Billing', 'Team'];
export const REGIONS = [
  { value: 'Norway', label: 'Norway', children: ['Bergen', 'Oslo'].map(option) },
  { value: 'Peru', label: 'Peru', children: ['Lima'].map(option) },
];

export function option(label) {
  return { value: label, label };
}

export const START = {
  select: 'Lima',
  long: 'Town 3',
  multi: ['Lima'],
  combobox: 'Lima',
  cascader: 'Lima',
  modal: 'Lima',
  radios: 'Lima',
  date: '2027-03-01',
  calendar: '2027-03-01',
  birthday: '2027-03-01',
  range: ['2027-03-01', '2027-03-05'],
  switch: false,
  checkbox: false,
  slider: 20,
  number: 2,
  tags: ['red'],
  tabs: 'Profile',
  tree: 'Lima',
  grid: [],
  editor: 'Old text',
};

export function isoDay(date) {
  const two = (number) => String(number).padStart(2, '0');
  return date ? `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}` : null;
}
