import 'fomantic-ui-css/semantic.css';
import { MANY, TOWNS } from '../page/data.js';
import $ from '../page/jquery.js';
import { nativeSelect, show } from '../page/plain.js';
import 'fomantic-ui-css/semantic.js';

const select =
  (towns, classes = '') =>
  (box, start) => {
    const widget = $(nativeSelect(box, towns, start)).addClass(classes);
    widget.dropdown();
    return { truth: () => widget.val() };
  };

show({
  select: select(TOWNS),
  long: select(MANY, 'search'),
  multi: select(TOWNS, 'fluid'),
  'multi/search': select(TOWNS, 'fluid search'),
  switch: (box) => {
    const widget = $('<div class="ui toggle checkbox"><input type="checkbox"><label>Public</label></div>')
      .appendTo(box)
      .checkbox();
    return { truth: () => widget.checkbox('is checked'), lock: () => widget.checkbox('set disabled') };
  },
});
