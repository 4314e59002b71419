import { brief, byId, make, write } from "./dom.js";

/** @import { Frame, StepItem } from "./api.js" */

const mostFields = 12;

let shown = "";

/**
 * Lists the commands and events of the step that led to a frame. During play
 * they stay until there are others, or they would be gone before they were read.
 * @param {Frame} frame
 * @param {boolean} playing
 */
export function showStepList({ tick, commands, events }, playing) {
  const version = JSON.stringify([tick, commands, events]);
  if (version === shown || (playing && commands.length + events.length === 0)) return;
  shown = version;
  write(byId("step-tick"), `tick ${tick}`);
  byId("step-list").replaceChildren(...commands.map((c) => item(c, "command")), ...events.map((e) => item(e, "event")));
}

/**
 * @param {StepItem} happening
 * @param {string} kind
 */
function item({ type, source, payload }, kind) {
  const element = make("li", source ? `${type} from ${source}` : type, kind);
  element.title = kind;
  const fields = payload instanceof Object && !Array.isArray(payload) ? Object.entries(payload) : undefined;
  const text = fields?.slice(0, mostFields).map(([key, value]) => `${key}:\u00a0${brief(value)}`).join(", ");
  if (payload !== undefined && payload !== null) element.append(make("small", text ?? brief(payload)));
  if (fields && fields.length > mostFields) element.append(make("small", "…"));
  return element;
}
