molen.onCommand("end", () => molen.set("game", "over", { tick: molen.tick }));
molen.onCommand("break", () => {
  throw new Error("broken on purpose");
});
