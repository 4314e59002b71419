// Keeps one of each kind of thing that a keyframe can hold.
class Unit {
  #hp = 3;
  hurt() {
    return --this.#hp;
  }
}
const units = [new Unit()];
const seen = new Map();
let best = null;

molen.on("tick", () => {
  const unit = new Unit();
  units.push(unit);
  seen.set(unit, new Set([molen.tick, best]));
  best = { unit, score: NaN, zero: -0, list: new Array(3), before: best };
  best.self = best;
  molen.setState({ total: units.reduce((sum, u) => sum + u.hurt(), seen.size) });
});
