import '@yaireo/tagify/dist/tagify.css';
import 'flatpickr/dist/flatpickr.css';
import 'nouislider/dist/nouislider.css';
import 'slim-select/styles';
import Tagify from '@yaireo/tagify';
import flatpickr from 'flatpickr';
import noUiSlider from 'nouislider';
import SlimSelect from 'slim-select';
import { isoDay, MANY, TOWNS } from '../page/data.js';
import { nativeSelect, show } from '../page/plain.js';

function input(box, label, start) {
  box.innerHTML = `<label for="field">${label}</label> <input id="field" value="${start}">`;
  return box.querySelector('input');
}

const slim =
  (towns, settings = {}) =>
  (box, start) => {
    const widget = new SlimSelect({ select: nativeSelect(box, towns, start), settings });
    return { truth: () => (Array.isArray(start) ? widget.getSelected() : widget.getSelected()[0]) };
  };

const date = (settings) => (box, start) => {
  const widget = flatpickr(input(box, 'Due', start), settings);
  return { truth: () => isoDay(widget.selectedDates[0]) };
};

const tagify = (label, settings) => (box, start) => {
  const widget = new Tagify(input(box, label, start), settings);
  const values = () => widget.value.map((tag) => tag.value);
  return { truth: () => (Array.isArray(start) ? values() : values()[0]), lock: () => widget.setReadonly(true) };
};

show({
  select: slim(TOWNS, { showSearch: false }),
  'select/tagify': tagify('Town', { mode: 'select', whitelist: TOWNS, enforceWhitelist: true }),
  long: slim(MANY),
  multi: slim(TOWNS),
  'multi/tagify': tagify('Town', { whitelist: TOWNS, enforceWhitelist: true, dropdown: { enabled: 0 } }),
  combobox: slim(TOWNS),
  date: date({ allowInput: true }),
  calendar: date({}),
  birthday: date({}),
  range(box, start) {
    const widget = flatpickr(input(box, 'Due', ''), { mode: 'range', defaultDate: start });
    return { truth: () => widget.selectedDates.map(isoDay) };
  },
  'calendar/friendly': date({ altInput: true, altFormat: 'F j, Y' }),
  slider(box, start) {
    const widget = noUiSlider.create(box, {
      start,
      step: 5,
      range: { min: 0, max: 100 },
      handleAttributes: [{ 'aria-label': 'Volume' }],
    });
    return { truth: () => widget.get(true) };
  },
  tags: tagify('Colours', {}),
});
