// Plays the page's game to a win by the keys of win.replay.json, and then to a loss by running
// right. It posts what the page showed. It steps the world itself, to save time.

const card = () => document.querySelector(".hud-card[data-kind]");
const frame = () => new Promise(requestAnimationFrame);
const key = (code, down) => dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", { code }));
const seen = [];

async function until(condition) {
  while (!condition()) {
    if (document.querySelector("#buttons button")) throw new Error(document.getElementById("notice").innerText);
    await frame();
  }
}

function hold({ type, payload }) {
  if (type === "jump") return key("ArrowUp", payload.held);
  key("ArrowLeft", payload.value < 0);
  key("ArrowRight", payload.value > 0);
}

async function readEndingAndPlayAgain() {
  await until(card);
  seen.push(card().querySelector("h2").innerText);
  const ended = world;
  card().querySelector("button").click();
  await until(() => world !== ended && world.tick > 0 && !card());
  seen.push(`${world.entity("game").progress.lives} lives`);
}

try {
  const win = await (await fetch("win.replay.json")).json();
  await until(() => globalThis.world && card());
  for (let i = 0; i < 10; i++) await frame();
  seen.push(`${card().dataset.kind} at tick ${world.tick}`);
  card().querySelector("button").click();
  world.submit(win.commands[0]); // it is for tick 0, and no key is that early
  hold(win.commands[0]);
  while (world.tick < win.ticks) {
    win.commands.filter((command) => command.tick === world.tick + 1).forEach(hold);
    world.step();
  }
  key("ArrowUp", false);
  key("ArrowRight", false);
  await readEndingAndPlayAgain();
  key("ArrowRight", true);
  while (world.entity("game").progress.lives > 0 && world.tick < 5000) world.step(10);
  await readEndingAndPlayAgain();
} catch (error) {
  seen.push(String(error));
}
await fetch("result", { method: "POST", body: seen.join(", ") });
