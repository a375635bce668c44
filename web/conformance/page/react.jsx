import { Fragment, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { show } from './plain.js';

/** Each widget is a function of its value and its setter. */
export function showReact(widgets, Provider = Fragment) {
  const mount = (draw) => (box, start) => {
    let latest = start;
    let isLocked = false;
    function Widget() {
      const [value, set] = useState(start);
      latest = value;
      return draw(value, (next) => isLocked || set(next));
    }
    flushSync(() =>
      createRoot(box).render(
        <Provider>
          <Widget />
        </Provider>,
      ),
    );
    return {
      truth: () => latest,
      lock: () => {
        isLocked = true;
      },
    };
  };
  show(Object.fromEntries(Object.entries(widgets).map(([name, draw]) => [name, mount(draw)])));
}
