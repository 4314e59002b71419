molen.onCommand("end", () => molen.set("game", "over", { tick: molen.tick }));
