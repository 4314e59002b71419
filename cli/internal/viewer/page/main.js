import { get } from "./api.js";
import { Controls } from "./controls.js";
import { byId, typed, write } from "./dom.js";
import { Drift } from "./drift.js";
import { Entities } from "./entities.js";
import { Failure } from "./failure.js";
import { returnFocusAfterClicks } from "./focus.js";
import { Inspector } from "./inspector.js";
import { Drawing } from "./lib/draw.js";
import { notify } from "./notices.js";
import { Player } from "./player.js";
import { Plot } from "./plot.js";
import { listenToPointer } from "./pointer.js";
import { refresher } from "./refresh.js";
import { offerSave } from "./save.js";
import { listenForShortcuts } from "./shortcuts.js";
import { showStepList } from "./steplist.js";
import { Timeline } from "./timeline.js";

/** @import { Frame, Info } from "./api.js" */

async function open() {
  /** @type {Info} */
  let info = await get("info");
  const drawing = new Drawing(typed("world", HTMLCanvasElement));
  const player = new Player(drawing, show);
  const [timeline, plot, entities, controls] = [new Timeline(player), new Plot(player), new Entities(player), new Controls(player)];
  const [inspector, drift] = [new Inspector(plot), new Drift(player, plot)];
  const failure = new Failure(player);
  returnFocusAfterClicks();
  listenForShortcuts(player, timeline);
  listenToPointer(drawing, player, () => info.pointerRules);
  offerSave(player, () => info.saveName);
  const reloadInfo = refresher(async () => {
    info = await get("info");
  });

  /** @type {number | undefined} */
  let revision;
  /** @param {Frame} frame */
  function show(frame) {
    if (revision === undefined && frame.live) player.play(true);
    if (revision === undefined && frame.fields?.[0]?.entity) player.select(frame.fields[0].entity);
    if (revision !== frame.revision) reloadInfo();
    revision = frame.revision;
    player.tickRate = info.tickRate;
    showStatus(frame, info, player.playing);
    showStepList(frame, player.playing);
    controls.show(frame, info, player.playing);
    timeline.show(frame, info);
    failure.show(frame, info);
    drift.show(frame, info);
    entities.show(frame);
    inspector.show(player.selected, frame.entity);
    plot.show(frame);
  }
  player.start();
}

/**
 * @param {Frame} frame
 * @param {Info} info
 * @param {boolean} playing
 */
function showStatus(frame, info, playing) {
  write(byId("name"), info.name);
  document.title = `${info.name} · molen view`;
  const kind = { scene: "Replay", fixture: "Fixture", recording: "Recording", pair: "Two runs", desync: "Desync report" }[info.kind] ?? info.kind;
  write(byId("mode"), frame.live ? `Live · ${playing ? "Esc pauses" : "paused"}` : kind);
  byId("mode").classList.toggle("live", frame.live);
  showFault(frame.fault ?? "");
  for (const notice of frame.notices?.splice(0) ?? []) notify(notice);
}

/** @param {string} text */
function showFault(text) {
  write(byId("fault"), text);
  byId("fault").hidden = !text;
}

open().catch((error) => showFault(`The viewer cannot start: ${error.message}`));
