package gameplay

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Tween moves a number, or an array of numbers, inside a component.
type Tween struct {
	ID        kernel.Opt[string]  `json:"id" molen:"nonempty"`
	Component string              `json:"component" molen:"nonempty"`
	Path      string              `json:"path" molen:"nonempty"` // as in "pos[1]" or "glow.level"
	From      value.Value         `json:"from"`                  // undefined: what the first tick finds there
	To        value.Value         `json:"to"`
	Ticks     float64             `json:"ticks" molen:"integer,min=1"`
	Elapsed   kernel.Opt[float64] `json:"elapsed" molen:"integer,min=0"`

	Easing         kernel.Opt[string] `json:"easing" molen:"oneof=linear|quadIn|quadOut|quadInOut|cubicIn|cubicOut|cubicInOut"`
	Loop           kernel.Opt[string] `json:"loop" molen:"oneof=none|loop|pingpong"`
	EmitOnComplete kernel.Opt[string] `json:"emitOnComplete"` // an event, whose payload is {entity}
}

// A TweenList is an entity's tweens, in the order they write.
type TweenList struct {
	Tweens []Tween `json:"tweens"`
}

// A TweenCompletion says that a tween has reached its end, or that of one lap.
type TweenCompletion struct {
	Entity kernel.ID          `json:"entity"`
	ID     kernel.Opt[string] `json:"id"`
}

// A TweenFailure says that a tween was dropped for want of anything to move.
type TweenFailure struct {
	Entity    kernel.ID `json:"entity"`
	Component string    `json:"component"`
	Code      string    `json:"code"` // "missing" or "bad-path"
}

// Tweens is the component "tween".
var Tweens = kernel.Define[TweenList]("tween")

// The events "tween-complete" and "tween-error".
var (
	TweenCompletions = kernel.DefineEvent[TweenCompletion]("tween-complete")
	TweenFailures    = kernel.DefineEvent[TweenFailure]("tween-error")
)

// Validate requires To, and From if it is given, to be a number or an array of them.
func (t *Tween) Validate() error {
	if t.From.Defined() {
		if err := checkEnd(t.From); err != nil {
			return value.Within(err, "from")
		}
	}
	return value.Within(checkEnd(t.To), "to")
}

func checkEnd(end value.Value) error {
	if end.Kind() != value.KindNumber && end.Kind() != value.KindArray {
		return value.Mismatch("a number or an array of numbers", end)
	}
	for i := range end.Len() {
		if element := end.At(i); element.Kind() != value.KindNumber {
			return value.Within(value.Mismatch("a number", element), strconv.Itoa(i))
		}
	}
	return end.CheckFinite()
}

// StartTween adds a tween after the entity's others. It checks types, and not
// ranges or names: an unknown easing faults the world when the tween runs.
func StartTween(w *kernel.World, id kernel.ID, t Tween) error {
	if err := t.checkStorable(); err != nil {
		return fmt.Errorf("tween for entity %q: %w", w.Name(id), err)
	}
	list := Tweens.Edit(w, id)
	if list == nil {
		return Tweens.Set(w, id, TweenList{[]Tween{t}})
	}
	list.Tweens = append(list.Tweens, t)
	Tweens.Keep(w, id)
	return nil
}

// checkStorable refuses at once what would fault the world if it went in through Edit.
func (t *Tween) checkStorable() error {
	if err := value.Number(t.Ticks).CheckFinite(); err != nil {
		return value.Within(err, "ticks")
	}
	if err := value.Number(t.Elapsed.Or(0)).CheckFinite(); err != nil {
		return value.Within(err, "elapsed")
	}
	return t.Validate()
}

// CancelTween stops the entity's tweens that have this id, where they stand.
func CancelTween(w *kernel.World, id kernel.ID, tweenID string) {
	dropTweens(w, id, func(t Tween) bool { return t.ID == kernel.Some(tweenID) })
}

// CancelTweens stops all of the entity's tweens, where they stand.
func CancelTweens(w *kernel.World, id kernel.ID) {
	dropTweens(w, id, func(Tween) bool { return true })
}

func dropTweens(w *kernel.World, id kernel.ID, drop func(Tween) bool) {
	if list := Tweens.Edit(w, id); list != nil {
		list.Tweens = slices.DeleteFunc(list.Tweens, drop)
		Tweens.Keep(w, id)
		if len(list.Tweens) == 0 {
			Tweens.Remove(w, id)
		}
	}
}
