import 'choices.js/public/assets/styles/choices.css';
import Choices from 'choices.js';
import { MANY, TOWNS } from '../page/data.js';
import { nativeSelect, show } from '../page/plain.js';

const select = (towns, settings) => (box, start) => {
  const widget = new Choices(nativeSelect(box, towns, start), settings);
  return { truth: () => widget.getValue(true) };
};

show({
  select: select(TOWNS, { searchEnabled: false }),
  long: select(MANY),
  multi: select(TOWNS, { removeItemButton: true }),
});
