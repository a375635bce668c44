// Draws the one widget that the address names, and gives the runner its library's own state.
import { START } from './data.js';

/**
 * Each widget is a function of a box and the value to start with. It answers with `truth()`, and with `lock()` if its
 * impossible value is any change once it is locked. A name such as `date/picker` is a second widget of a kind.
 */
export async function show(widgets) {
  const name = location.search.slice(1);
  window.widgets = Object.keys(widgets);
  if (name) Object.assign(window, await widgets[name](document.getElementById('widget'), START[name.split('/')[0]]));
}

export function each(items, markup) {
  return items.map(markup).join('');
}

/** Draws a labelled native select, for a library to replace. */
export function nativeSelect(box, towns, start) {
  const option = (town) => `<option ${[start].flat().includes(town) ? 'selected' : ''}>${town}</option>`;
  box.innerHTML = `<label for="town">Town</label>
    <select id="town" style="width: 300px" ${Array.isArray(start) ? 'multiple' : ''}>${each(towns, option)}</select>`;
  return box.querySelector('select');
}
