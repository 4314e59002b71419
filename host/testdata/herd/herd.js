molen.onCommand("select", ({ ids }) => {
  for (const id of ["white", "brown", "stray"]) molen.set(id, "sheep", { chosen: ids.includes(id) });
});

molen.onCommand("send", ({ to: [x, z] }) => {
  for (const id of ["white", "brown", "stray"]) {
    if (molen.get(id, "sheep").chosen) molen.patch(id, "transform", { pos: [x, 0, z] });
  }
});
