package gameplay

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An ending is the events of one tween, held until its whole list has run.
type ending struct {
	failure string // a TweenFailure's code, or "" for a completion
	tween   Tween
}

type tweenSystem struct {
	world        *kernel.World
	lists        *kernel.Rows1[TweenList]
	target       target
	kept         []Tween
	endings      []ending
	numbers      []float64
	eventPayload eventPayload
}

func newTweenSystem(w *kernel.World) *tweenSystem {
	return &tweenSystem{world: w, lists: kernel.Query1(w, Tweens.Write()), target: target{world: w}}
}

func (s *tweenSystem) run(*kernel.Tick) error {
	w := s.world
	for row := range s.lists.All() {
		// The list stays as it is meanwhile, since a tween can read it like any component.
		s.kept, s.endings = s.kept[:0], s.endings[:0]
		for _, t := range row.A.Tweens {
			if err := s.advance(row.ID, &t); err != nil {
				return fmt.Errorf("tween of %s.%s on entity %q: %w", t.Component, t.Path, w.Name(row.ID), err)
			}
		}
		row.A.Tweens = append(row.A.Tweens[:0], s.kept...)
		Tweens.Keep(w, row.ID)
		for i := range s.endings {
			if err := s.announce(row.ID, &s.endings[i]); err != nil {
				return err
			}
		}
		if len(row.A.Tweens) == 0 {
			Tweens.Remove(w, row.ID)
		}
	}
	return nil
}

// advance runs a copy of a tween for one tick, and adds to s.kept and s.endings.
func (s *tweenSystem) advance(id kernel.ID, t *Tween) error {
	if failure := s.aim(id, t); failure != "" {
		s.endings = append(s.endings, ending{failure, *t})
		return nil
	}
	elapsed := t.Elapsed.Or(0) + 1
	progress := min(1, float64(elapsed/t.Ticks))
	if err := s.write(t, progress); err != nil {
		return err
	}
	if progress < 1 {
		t.Elapsed = kernel.Some(elapsed)
		s.kept = append(s.kept, *t)
		return nil
	}
	s.endings = append(s.endings, ending{tween: *t})
	switch t.Loop.Or("none") {
	case "pingpong":
		t.From, t.To = t.To, t.From
		fallthrough
	case "loop":
		t.Elapsed = kernel.Some(0.0)
		s.kept = append(s.kept, *t)
	}
	return nil
}

// aim points s.target at what the tween moves and fills in its From, or returns
// the code of a TweenFailure.
func (s *tweenSystem) aim(id kernel.ID, t *Tween) (failure string) {
	if !s.target.open(id, t.Component) {
		return "missing"
	}
	if !s.target.path.parse(t.Path) {
		return "bad-path"
	}
	if !t.From.Defined() {
		if t.From = s.target.read(); !t.From.Defined() {
			return "bad-path"
		}
	}
	return ""
}

func (s *tweenSystem) write(t *Tween, progress float64) error {
	e, err := ease(t.Easing.Or("linear"), progress)
	if err != nil {
		return err
	}
	if err := t.Validate(); err != nil {
		return err
	}
	s.numbers = s.numbers[:0]
	if t.From.Kind() == value.KindNumber {
		if t.To.Kind() != value.KindNumber {
			return value.Within(value.Mismatch("a number, as the start is one", t.To), "to")
		}
		s.numbers = append(s.numbers, mix(t.From.Float(), t.To.Float(), e))
		return s.target.write(s.numbers, false)
	}
	for i := range t.From.Len() {
		from, to := t.From.At(i), t.To.At(i)
		if !to.Defined() {
			to = from
		}
		s.numbers = append(s.numbers, mix(from.Float(), to.Float(), e))
	}
	return s.target.write(s.numbers, true)
}

// mix need not give exactly b when e is 1, and hashes depend on that.
func mix(a, b, e float64) float64 { return a + float64((b-a)*e) }

func (s *tweenSystem) announce(id kernel.ID, end *ending) error {
	w := s.world
	if end.failure != "" {
		return TweenFailures.Emit(w, TweenFailure{id, end.tween.Component, end.failure})
	}
	err := TweenCompletions.Emit(w, TweenCompletion{id, end.tween.ID})
	if event, ok := end.tween.EmitOnComplete.Get(); ok && err == nil {
		s.eventPayload = eventPayload{world: w, entity: id}
		return w.EmitPayload(event, &s.eventPayload)
	}
	return err
}
