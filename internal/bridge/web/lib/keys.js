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
    if (!Object.hasOwn(bindings, event.code) || isTyping(event) || isBrowserShortcut(event, held)) return;
    event.preventDefault();
    if (held.has(event.code)) return;
    held.add(event.code);
    onKey(event.code, true);
  });
  addEventListener("keyup", (event) => {
    if (!held.delete(event.code)) return;
    event.preventDefault();
    onKey(event.code, false);
    if (!event.code.startsWith("Meta")) return;
    // While Command is down, macOS tells of no other key's release, and that key would stick.
    // One that is still down is pressed again when it repeats.
    for (const code of held) {
      if (isModifier(code)) continue;
      held.delete(code);
      onKey(code, false);
    }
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

const modifiers = /** @type {const} */ ([
  ["Control", "ctrlKey"],
  ["Alt", "altKey"],
  ["Meta", "metaKey"],
]);

/**
 * A key that is pressed with a modifier belongs to the browser, unless the game has bound that modifier.
 * @param {KeyboardEvent} event
 * @param {Set<string>} held the bound keys that are down
 */
function isBrowserShortcut(event, held) {
  if (isModifier(event.code)) return false;
  // Windows reports the right Alt of many layouts as AltGr: Control and Alt at once.
  if (held.has("AltRight") && event.getModifierState("AltGraph")) return false;
  return modifiers.some(([name, flag]) => event[flag] && !held.has(`${name}Left`) && !held.has(`${name}Right`));
}

/** @param {string} code */
function isModifier(code) {
  return /^(Control|Meta|Alt|Shift)/.test(code);
}
