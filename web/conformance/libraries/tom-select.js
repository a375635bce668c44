import 'tom-select/dist/css/tom-select.css';
import TomSelect from 'tom-select';
import { MANY, TOWNS } from '../page/data.js';
import { nativeSelect, show } from '../page/plain.js';

const select = (towns) => (box, start) => {
  const widget = new TomSelect(nativeSelect(box, towns, start));
  return { truth: () => widget.getValue() };
};

show({
  long: select(MANY),
  multi: select(TOWNS),
  tags: (box, start) => {
    box.innerHTML = `<input aria-label="Colours" value="${start}">`;
    const widget = new TomSelect(box.firstChild, { create: true });
    return {
      truth: () => widget.items,
      lock: () => {
        widget.settings.createFilter = () => false;
      },
    };
  },
});
