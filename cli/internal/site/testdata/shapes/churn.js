// Entities come, go, turn, stretch and change their looks.
const pick = (list) => list[Math.floor(molen.rng() * list.length)];
const three = (low) => [low + molen.rng(), low + 3 * molen.rng(), low + molen.rng()];
const look = () => ({
  color: pick(["#f00", "#0f0", "#00f"]),
  opacity: pick([1, 1, 0.5, 0]),
  parts: [{ shape: pick(["box", "capsule"]), offset: three(-1), rot: [...three(-1), 1], size: three(0.5) }],
});
const pose = () => ({ pos: three(-1), rot: [...three(-1), 1], scale: three(0.5) });

molen.on("tick", () => {
  molen.spawn({ transform: pose(), renderable: look() });
  molen.spawn({ transform: pose(), collider: { shape: "circle", radius: 1, layer: 1, mask: 0 } });
  const ids = [...molen.query("transform")].map(([id]) => id);
  if (ids.length === 0) return;
  molen.set(pick(ids), "transform", pose());
  molen.set(pick(ids), "renderable", look());
  molen.destroy(pick(ids));
});
