/**
 * Reports presses and releases of bound keys, except those typed into a field or a dialog.
 * @param {Record<string, unknown>} bindings by KeyboardEvent.code; read at each press, so it may change
 * @param {(code: string, down: boolean) => void} onKey
 * @param {() => void} onBlur called when the window loses the keyboard, and releases will go unseen
 */
export function listen(bindings, onKey, onBlur) {
  /** @type {Set<string>} */
  const held = new Set();
  addEventListener("keydown", (event) => {
    if (!Object.hasOwn(bindings, event.code) || isTyping(event) || isBrowserShortcut(event)) return;
    event.preventDefault();
    if (held.has(event.code)) return;
    held.add(event.code);
    onKey(event.code, true);
  });
  addEventListener("keyup", (event) => {
    if (!held.delete(event.code)) return;
    event.preventDefault();
    onKey(event.code, false);
  });
  addEventListener("blur", () => {
    held.clear();
    onBlur();
  });
}

/** @param {KeyboardEvent} event */
export function isTyping({ target }) {
  return target instanceof Element && target.closest("input:not([type=range]), textarea, select, dialog, [contenteditable]") !== null;
}

/**
 * A modifier may itself be bound, but with another key it belongs to the browser.
 * @param {KeyboardEvent} event
 */
function isBrowserShortcut(event) {
  return (event.ctrlKey || event.metaKey || event.altKey) && !/^(Control|Meta|Alt)/.test(event.code);
}
