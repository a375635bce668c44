import '@material/web/all.js';
import { MANY, TOWNS } from '../page/data.js';
import { element } from '../page/elements.js';
import { each, show } from '../page/plain.js';

const select = (towns) => (start) => {
  const option = (town) =>
    `<md-select-option value="${town}" ${town === start ? 'selected' : ''}><div slot="headline">${town}</div></md-select-option>`;
  return `<md-outlined-select label="Town">${each(towns, option)}</md-outlined-select>`;
};
const value = (widget) => widget.value;

show({
  select: element(select(TOWNS), value),
  long: element(select(MANY), value),
  modal: element(
    (start) =>
      `<md-dialog open><div slot="headline">Move the office</div><div slot="content">${select(TOWNS)(start)}</div></md-dialog>`,
    value,
    'md-outlined-select',
  ),
  switch: element(
    () => '<md-switch aria-label="Public"></md-switch>',
    (widget) => widget.selected,
  ),
  checkbox: element(
    () => '<md-checkbox aria-label="Public"></md-checkbox>',
    (widget) => widget.checked,
  ),
  slider: element((start) => `<md-slider aria-label="Volume" step="5" value="${start}"></md-slider>`, value),
});
