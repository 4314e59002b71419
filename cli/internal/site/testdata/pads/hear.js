// Keeps what each source last sent.
molen.onCommand("move", ({ value }, _, { source }) => {
  molen.patch("heard", "move", { [source]: value });
  molen.emit("moved", { source });
});
molen.onCommand("jump", ({ held }, _, { source }) => molen.patch("heard", "jump", { [source]: held }));
