package gameplay

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	timersPerStep    = 64 // that cancelling one may scan or move
	stepsPerUnparent = 32 // its two removals wait in memory until the flush
)

var verbs = []*kernel.Verb{
	kernel.DefineVerb("after(ticks, event, payload)",
		"Emits the event once, that many ticks from now. Returns the timer's id.", After),
	kernel.DefineVerb("every(ticks, event, payload)",
		"Emits the event each time that many ticks have passed. Returns the timer's id.", Every),
	kernel.DefineVerb("cancelTimer(timerId, entity)",
		"Stops a timer made by after or every, or else one in the entity's timer component.", cancelTimerVerb),
	kernel.DefineVerb("tween(id, entry)",
		"Starts moving a number, or an array of numbers, in one of the entity's components.", tweenVerb),
	kernel.DefineVerb("cancelTween(id, tweenId)",
		"Stops the entity's tweens that have this id, or all of them if none is given.", cancelTweenVerb),
	kernel.DefineVerb("parent(id, parentId)",
		"Makes the entity follow another from where it now stands.", SetParent),
	kernel.DefineVerb("unparent(id)",
		"Stops the entity following its parent.", unparentVerb),
}

// The timer's id may be anything, since scripts cancel timers they have not made yet.
func cancelTimerVerb(w *kernel.World, timerID value.Value, entity kernel.Opt[kernel.ID]) error {
	var name kernel.Opt[string]
	if timerID.Kind() == value.KindString {
		name = kernel.Some(timerID.Text())
	}
	host := w.Find(timerHost)
	owner := entity.Or(host)
	if ascended := timerEditorOf(w).cancel(owner, name); ascended && owner == host {
		return nil
	}
	scanned := countTimers(w, owner)
	if owner != host && scanned >= shortTimerList { // the editor may have to look through the host's list again
		scanned += countTimers(w, host)
	}
	return w.Charge(int64(scanned / timersPerStep))
}

func countTimers(w *kernel.World, id kernel.ID) int {
	if list := Timers.View(w, id); list != nil {
		return len(list.Timers)
	}
	return 0
}

// uncheckedTween is Tween without its rules, which the verb does not apply.
type uncheckedTween struct {
	ID             kernel.Opt[string]  `json:"id"`
	Component      string              `json:"component"`
	Path           string              `json:"path"`
	From           value.Value         `json:"from"`
	To             value.Value         `json:"to"`
	Ticks          float64             `json:"ticks"`
	Elapsed        kernel.Opt[float64] `json:"elapsed"`
	Easing         kernel.Opt[string]  `json:"easing"`
	Loop           kernel.Opt[string]  `json:"loop"`
	EmitOnComplete kernel.Opt[string]  `json:"emitOnComplete"`
}

func tweenVerb(w *kernel.World, id kernel.ID, entry uncheckedTween) error {
	if err := chargeTweens(w, id); err != nil {
		return err
	}
	return StartTween(w, id, Tween(entry))
}

func cancelTweenVerb(w *kernel.World, id kernel.ID, tweenID kernel.Opt[string]) error {
	if err := chargeTweens(w, id); err != nil {
		return err
	}
	if name, given := tweenID.Get(); given {
		CancelTween(w, id, name)
	} else {
		CancelTweens(w, id)
	}
	return nil
}

// chargeTweens pays for going through an entity's tweens, as each change to them does.
func chargeTweens(w *kernel.World, id kernel.ID) error {
	list := Tweens.View(w, id)
	if list == nil {
		return nil
	}
	return w.Charge(int64(len(list.Tweens)))
}

func unparentVerb(w *kernel.World, id kernel.ID) error {
	Unparent(w, id)
	return w.Charge(stepsPerUnparent)
}
