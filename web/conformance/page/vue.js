import { computed, createApp, ref } from 'vue';
import * as data from './data.js';
import { show } from './plain.js';

/** Each widget is a template that binds `value`. */
export function showVue(widgets, install) {
  const mount = (template) => (box, start) => {
    const held = ref(start);
    let isLocked = false;
    const value = computed({
      get: () => held.value,
      set: (next) => {
        if (!isLocked) held.value = next;
      },
    });
    const app = createApp({
      template,
      setup: () => ({ ...data, value, open: ref(true), day: ref(new Date(`${data.START.date}T12:00`)) }),
    });
    install(app);
    app.mount(box);
    return {
      truth: () => held.value,
      lock: () => {
        isLocked = true;
      },
    };
  };
  show(Object.fromEntries(Object.entries(widgets).map(([name, template]) => [name, mount(template)])));
}
