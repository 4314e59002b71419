// Ann walks with a torch, mounts, rides up to a gallop, gets off and jumps.
molen.figures.attach("torch", "ann", "hand.r");

molen.on("tick", () => {
  if (molen.tick === 10) molen.figures.ik("ann", { "hand.r": [-0.3, 1.3, 0.4] });
  if (molen.tick === 25 && molen.figures.mount("ann", "horse")) {
    molen.tween("horse", { component: "transform", path: "pos", to: [-4, 0, 8], ticks: 50, easing: "quadInOut" });
  }
  if (molen.tick === 78) molen.figures.dismount("ann");
  if (molen.tick === 80) molen.patch("ann", "moveIntent", { jump: true });
});
