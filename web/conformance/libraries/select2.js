import 'select2/dist/css/select2.css';
import install from 'select2';
import { MANY, TOWNS } from '../page/data.js';
import $ from '../page/jquery.js';
import { nativeSelect, show } from '../page/plain.js';

install(window, $);
const select = (towns, settings) => (box, start) => {
  const widget = $(nativeSelect(box, towns, start)).select2(settings);
  return { truth: () => widget.val() };
};

show({
  select: select(TOWNS, { minimumResultsForSearch: Infinity }),
  long: select(MANY),
  multi: select(TOWNS),
});
