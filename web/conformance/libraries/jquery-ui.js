import 'jquery-ui/dist/themes/base/jquery-ui.css';
import { isoDay, MANY, TABS, TOWNS } from '../page/data.js';
import $ from '../page/jquery.js';
import { each, nativeSelect, show } from '../page/plain.js';
import 'jquery-ui/dist/jquery-ui.js';

const select = (towns) => (box, start) => {
  const widget = $(nativeSelect(box, towns, start)).selectmenu();
  return { truth: () => widget.val() };
};
const input = (box, start) => $(`<input aria-label="Field" value="${start}">`).appendTo(box);

show({
  select: select(TOWNS),
  long: select(MANY),
  combobox: (box, start) => {
    let chosen = start;
    input(box, start).autocomplete({
      source: TOWNS,
      select: (_, { item }) => {
        chosen = item.value;
      },
    });
    return { truth: () => chosen };
  },
  modal: (_, start) => select(TOWNS)($('<div title="Move the office">').dialog({ modal: true, width: 500 })[0], start),
  calendar: (box, start) => {
    const widget = input(box, start).prop('readOnly', true).datepicker({ dateFormat: 'yy-mm-dd', changeYear: true });
    return { truth: () => isoDay(widget.datepicker('getDate')) };
  },
  date: (box, start) => {
    const widget = input(box, start).datepicker({ dateFormat: 'yy-mm-dd' });
    return { truth: () => isoDay(widget.datepicker('getDate')) };
  },
  checkbox: (box) => {
    const widget = $(box).html('<label>Public <input type="checkbox"></label>').find('input').checkboxradio();
    return { truth: () => widget.prop('checked'), lock: () => widget.checkboxradio('disable') };
  },
  tabs: (box) => {
    const links = each(TABS, (tab) => `<li><a href="#${tab}">${tab}</a></li>`);
    const widget = $(box)
      .html(`<ul>${links}</ul>${each(TABS, (tab) => `<div id="${tab}"></div>`)}`)
      .tabs();
    return { truth: () => TABS[widget.tabs('option', 'active')] };
  },
});
