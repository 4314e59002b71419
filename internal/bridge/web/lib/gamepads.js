/**
 * @typedef {{id: string, index: number}} Device
 * @typedef {(device: Device, number: number, value: number | null) => void} Report
 * @typedef {{axis: Report, button: Report}} Listener
 * @typedef {Device & {listener: Listener, axes: number[], buttons: number[]}} Known
 */

/** Reports what has changed on the gamepads. The controls of one that is unplugged are put at rest. */
export class Gamepads {
  /** @type {(Known | undefined)[]} by index */
  #known = [];
  #listenerOf;

  /** @param {(device: Device) => Listener} listenerOf */
  constructor(listenerOf) {
    this.#listenerOf = listenerOf;
  }

  /** Call it once a frame: browsers send no events for axes and buttons. */
  poll() {
    const pads = connected();
    for (let index = 0; index < Math.max(pads.length, this.#known.length); index++) {
      const pad = pads[index]?.connected ? pads[index] : undefined;
      if (this.#known[index]?.id !== pad?.id) this.#release(index);
      if (!pad) continue;
      const known = this.#known[index] ?? { id: pad.id, index, listener: this.#listenerOf(pad), axes: [], buttons: [] };
      this.#known[index] = known;
      for (let i = 0; i < pad.axes.length; i++) note(known, known.axes, i, pad.axes[i], known.listener.axis);
      for (let i = 0; i < pad.buttons.length; i++) note(known, known.buttons, i, pad.buttons[i].value, known.listener.button);
    }
  }

  /** Has the next poll report everything again, for listeners that have put it all at rest. */
  forget() {
    this.#known = [];
  }

  /** @param {number} index */
  #release(index) {
    const known = this.#known[index];
    this.#known[index] = undefined;
    if (!known) return;
    for (const i of known.axes.keys()) known.listener.axis(known, i, null);
    for (const i of known.buttons.keys()) known.listener.button(known, i, null);
  }
}

/**
 * @param {Device} device
 * @param {number[]} last
 * @param {number} i
 * @param {number} value
 * @param {Report} report
 */
function note(device, last, i, value, report) {
  if (Object.is(last[i], value)) return;
  last[i] = value;
  report(device, i, Number.isFinite(value) ? value : null);
}

/** A page that is not secure may lack the call, and a frame may be forbidden it. */
function connected() {
  try {
    return navigator.getGamepads();
  } catch {
    return [];
  }
}
