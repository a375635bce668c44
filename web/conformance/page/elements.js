/** A widget that is one custom element. `truth` reads its state, and locking disables it. */
export function element(markup, truth, selector = '*') {
  return async (box, start) => {
    box.innerHTML = markup(start);
    const widget = box.querySelector(selector);
    await widget.updateComplete;
    return {
      truth: () => truth(widget),
      lock: () => {
        widget.disabled = true;
      },
    };
  };
}
