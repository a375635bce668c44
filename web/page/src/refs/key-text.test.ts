import { expect, test } from 'vitest';
import { isSameItem } from './key-text';

const same = (before, now, { ticks = false, twin = false, entry = false, records = undefined } = {}) =>
  isSameItem(before.split('|'), now.split('|'), {
    ticks: () => ticks,
    hasTwin: () => twin,
    hasNewEntry: () => entry,
    countsRecords: (text) => text === records,
  });

test.each([
  ['Ada|just now', 'Ada|1 minute ago'],
  ['Build 7|00:59', 'Build 7|01:00'],
  [`Ada|${Date.now()}`, `Ada|${Date.now() + 30}`],
  ['Inbox (3)', 'Inbox (4)'],
  ['Ada|1 vote', 'Ada|2 votes'],
  ['Lamp|2|$20.00', 'Lamp|3|$20.00'],
  ['Ada|Viewers: 12', 'Ada|Viewers: 13'],
  ['Ada|2 hours ago', 'Ada|5 hours ago|Saved'],
  ['upload.zip|9%', 'upload.zip|10%'],
  ['Ada', 'Ada|Saved'],
])('%s is still the same item as %s', (before, now) => {
  expect(same(before, now)).toBe(true);
});

test.each([
  ['Ada', 'Grace'],
  ['Order 17', 'Order 18'],
  ['Pending|Ada', 'Pending|Grace'],
  ['7|Ada', '8|Ada'],
  ['Invoice|#41', 'Invoice|#42'],
  ['Invoice|1001', 'Invoice|1002'],
  ['Parcel|4000000000001', 'Parcel|4000000000002'],
  ['Shift|2027-03-01', 'Shift|2027-03-02'],
  ['09:30', '10:00'],
  ['Ada|Admin', 'Ada'],
  ['Ada|$20.00', 'Ada|$900.00'],
  ['Ada|$20', 'Ada|$21'],
  ['Ada|20', 'Ada|900'],
  ['Ada|20 euros', 'Ada|90 euros'],
  ['Aspirin|50 mg', 'Aspirin|500 mg'],
  ['Dentist|09:30', 'Dentist|14:00'],
  ['Dentist|09:30 am', 'Dentist|09:30 pm'],
  ['Dentist|09:30', 'Dentist|14:00|Full'],
  ['Dentist|30 min', 'Dentist|90 min'],
  ['Dentist|March 3', 'Dentist|March 4'],
])('%s is not %s', (before, now) => {
  expect(same(before, now)).toBe(false);
});

test('a number that tells a row from its twin is no counter, unless it is seen to tick', () => {
  expect(same('Slot|09:30', 'Slot|10:00', { twin: true })).toBe(false);
  expect(same('Box|4', 'Box|5', { twin: true })).toBe(false);
  expect(same('Box|1000', 'Box|1030', { twin: true, ticks: true })).toBe(true);
});

test('a column may count its cards', () => {
  expect(same('2|Backlog', '1|Backlog', { records: '1' })).toBe(true);
  expect(same('2|Backlog', '7|Backlog', { records: '1' })).toBe(false);
  expect(same('2|Backlog', '1|Doing', { records: '1' })).toBe(false);
});

test('an amount may follow from an entry in its row, or be seen to tick', () => {
  expect(same('Lamp|2|$20.00', 'Lamp|5|$50.00', { entry: true })).toBe(true);
  expect(same('Gold|$20.00', 'Gold|$20.35', { ticks: true })).toBe(true);
  expect(same('Lamp|#41', 'Lamp|#42', { entry: true })).toBe(false);
});
