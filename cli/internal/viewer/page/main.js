import { get } from "./api.js";
import { Connection } from "./connection.js";
import { Controls, controlsOf } from "./controls.js";
import { byId, typed, write } from "./dom.js";
import { Drift } from "./drift.js";
import { offerEarlierPlay } from "./earlier.js";
import { Entities } from "./entities.js";
import { Failure } from "./failure.js";
import { returnFocusAfterClicks } from "./focus.js";
import { ViewerHud } from "./hudview.js";
import { Inspector } from "./inspector.js";
import { Drawing } from "./lib/draw.js";
import { notify, showProblems } from "./notices.js";
import { Player } from "./player.js";
import { Plot } from "./plot.js";
import { listenToPointer } from "./pointer.js";
import { refresher } from "./refresh.js";
import { offerSave } from "./save.js";
import { listenForShortcuts } from "./shortcuts.js";
import { Timeline } from "./timeline.js";

/** @import { Frame, Info } from "./api.js" */

async function open() {
  /** @type {Info} */
  let info = await get("info");
  const drawing = new Drawing(typed("world", HTMLCanvasElement));
  const connection = new Connection();
  const place = await connection.attach();
  const hud = new ViewerHud(typed("world", HTMLCanvasElement), drawing, {
    onStart: () => player.play(true),
    onAgain: () => player.playAgain(),
  });
  const player = new Player(drawing, connection, show);
  const [timeline, plot, entities, controls] = [new Timeline(player), new Plot(player), new Entities(player), new Controls(player)];
  const [inspector, drift] = [new Inspector(plot), new Drift(player, plot)];
  const failure = new Failure(player);
  returnFocusAfterClicks();
  listenForShortcuts(player, timeline);
  listenToPointer(drawing, player, () => info.pointerRules);
  offerSave(player, () => info.saveName);
  offerEarlierPlay(player);
  player.plotted = () => plot.field;
  const reloadInfo = refresher(async () => {
    info = await get("info");
  });

  /**
   * Goes on as the last page left off, or else starts.
   * @param {Frame} frame
   */
  function begin(frame) {
    if (place) {
      player.select(place.selected);
      if (place.plot) plot.open(place.plot.entity, place.plot.path);
      typed("speed", HTMLSelectElement).value = String(place.speed);
      timeline.changeSpeed(0);
      if (place.playing) player.play(true);
      return;
    }
    if (frame.live && !awaitsPlayer(frame, info)) player.play(true);
    if (frame.fields?.[0]?.entity) player.select(frame.fields[0].entity);
  }

  /** @type {number | undefined} */
  let revision;
  /** @param {Frame} frame */
  function show(frame) {
    if (revision === undefined) begin(frame);
    if (revision !== frame.revision) reloadInfo();
    revision = frame.revision;
    player.tickRate = info.tickRate;
    showStatus(frame, info, player.playing);
    controls.show(frame, info, player.playing);
    timeline.show(frame, info);
    failure.show(frame, info);
    drift.show(frame, info);
    hud.showFrame(frame);
    if (awaitsPlayer(frame, info) && !player.playing) hud.askToStart(info.name, controlsOf(info));
    else if (hud.waiting) hud.dismissStart();
    entities.show(frame);
    inspector.show(player.selected, frame.entity);
    plot.show(frame);
  }
  player.start();
}

/**
 * Reports whether a game has yet to start. A scene with no hud and no controls is only watched, and starts at once.
 * @param {Frame} frame
 * @param {Info} info
 */
function awaitsPlayer({ live, end, hud }, info) {
  return live && end === 0 && (hud !== undefined || controlsOf(info).length > 0);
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
  showProblems(frame.problems ?? []);
  for (const notice of frame.notices?.splice(0) ?? []) notify(notice);
}

/** @param {string} text */
function showFault(text) {
  write(byId("fault"), text);
  byId("fault").hidden = !text;
}

open().catch((error) => showFault(`The viewer cannot start: ${error.message}`));
