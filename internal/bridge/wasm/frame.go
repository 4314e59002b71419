package wasm

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// These bound what advance is given, so that it converts to integers.
const mostSeconds, mostTicks = 1e6, 1e9

// frames is what a world keeps for the view feed.
type frames struct {
	frame   *feed.Frame // the last; nil before the first
	handles []float64   // its entities, those that appeared and those gone

	showsHUD bool

	looks    *stage.Looks // nil until they are asked for
	lookedAt moment
	followed int // where the camera's entity was among the last frame's
}

// A moment changes whenever looks may have.
type moment struct {
	world    *kernel.World
	tick     int64
	revision uint64
}

// address is where molen.js finds a slice in the runtime's memory. Go does not move its heap.
func address[T any](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

func bit(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// advance appends the numbers that Match.advance of molen.js reads.
func (w *world) advance(into []float64, seconds, maxTicks float64) ([]float64, error) {
	if !(seconds >= 0) || !dmath.IsFinite(seconds) {
		return into, fmt.Errorf("advance takes the seconds that have passed, from 0; received %v", seconds)
	} else if !(maxTicks >= 1) || maxTicks != dmath.Floor(maxTicks) {
		return into, fmt.Errorf("maxTicks is %v; expected a whole number, from 1", maxTicks)
	}
	// Rounding up makes a tick due after 1/30 s, which is no whole number of nanoseconds.
	elapsed := time.Duration(dmath.Int64(dmath.Ceil(float64(min(seconds, mostSeconds) * float64(time.Second)))))
	p, err := w.game.Advance(elapsed, int(dmath.Int64(min(maxTicks, mostTicks)))) //dmath:allow time decides when ticks run, and never what they do
	return append(into,
		float64(p.Tick), bit(p.Ready), float64(p.Seats), float64(p.Confirmed), bit(p.Connected), bit(p.Playing), bit(p.Finished), bit(p.Disputed),
		float64(p.Heals), float64(p.Rollbacks), float64(p.RoundTrip.Milliseconds()),
	), err
}

// readFrame appends the numbers that Frame of molen.js reads, in its order. An array is its address and length.
func (w *world) readFrame(into []float64) ([]float64, error) {
	state, err := w.game.World()
	if err != nil {
		return into, err
	}
	if w.showsHUD {
		w.game.ShowHUD()
	}
	f := w.game.Frame() //dmath:allow a feed only reads the world
	w.frame = f
	into = append(into, float64(f.Tick), f.Fraction, float64(f.DroppedEvents))

	w.handles = slices.Grow(w.handles[:0], len(f.Entities)+len(f.Appeared)+len(f.Gone))
	for _, list := range [...][]feed.Handle{f.Entities, f.Appeared, f.Gone} {
		numbers := w.handles[len(w.handles):][:len(list)]
		for i, h := range list {
			numbers[i] = float64(int64(h))
		}
		w.handles = w.handles[:len(w.handles)+len(list)]
		into = append(into, float64(address(numbers)), float64(len(list)))
	}
	into = append(into, float64(address(f.Poses)), float64(uintptr(len(f.Poses))*unsafe.Sizeof(feed.Pose{})/4), float64(len(f.Fields)))
	for _, field := range f.Fields {
		into = append(into, float64(address(field)), float64(len(field)))
	}
	into = append(into, float64(address(f.Joints)), float64(uintptr(len(f.Joints))*unsafe.Sizeof(drawing.Joint{})/4))
	into = append(into, float64(address(f.JointStarts)), float64(len(f.JointStarts)))
	into = append(into, float64(len(f.Events)))
	for i := range f.Events {
		e := &f.Events[i]
		typeKey := xxh3.HashString(e.Type) >> 11 // by which molen.js knows a type that it has asked for before
		into = append(into, float64(e.ID), float64(e.Tick), float64(e.Entity), float64(e.Status), bit(e.First), float64(typeKey))
	}
	if w.showsHUD {
		into = append(into, bit(f.HUDChanged))
	}
	if w.looks != nil {
		into = w.appendView(append(into, float64(w.updateLooks(state))))
	}
	return into, nil
}

// updateLooks returns how many have changed since the frame before.
func (w *world) updateLooks(state *kernel.World) int {
	f, before, now := w.frame, w.lookedAt, moment{state, state.Tick(), tooling.Of(state).Revision()}
	if now == before && len(f.Appeared)+len(f.Gone) == 0 {
		return 0
	}
	w.lookedAt = now
	return w.looks.Update(state, now.tick > before.tick, len(f.Entities), func(i int) (uint64, kernel.ID) {
		return uint64(f.Entities[i]), w.game.Feed.ID(f.Entities[i])
	})
}

// appendView appends the camera and the bounds. The camera follows its entity as that is drawn.
func (w *world) appendView(into []float64) []float64 {
	f, found := w.frame, false
	var at kernel.Transform
	if h := w.game.Feed.Find(w.looks.Followed()); h != 0 {
		if w.followed < 0 || w.followed >= len(f.Entities) || f.Entities[w.followed] != h {
			w.followed = slices.Index(f.Entities, h)
		}
		if w.followed >= 0 {
			pose := &f.Poses[w.followed]
			p, q := pose.Position, pose.Rotation
			at.Pos, found = dmath.Vec3{float64(p[0]), float64(p[1]), float64(p[2])}, pose.Flags&feed.Placed != 0
			at.Rot = kernel.Some(dmath.Quat{float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])})
		}
	}
	c, bounds := w.looks.View(f.Fraction, at, found)
	for _, v := range [...]dmath.Vec3{c.Position, c.Target, c.Up, bounds.Center()} {
		into = append(into, v[0], v[1], v[2])
	}
	return append(into, c.FOV, c.ViewHeight, bounds.Radius())
}

// askFrame runs the calls that say what frames are to hold, or give more of the last one.
func (w *world) askFrame(state *kernel.World, method string, argument value.Value) ([]byte, error) {
	f := w.game.Feed
	switch method {
	case "addField":
		if argument.Kind() != value.KindString {
			return nil, value.Mismatch(`a path, such as "health.hp"`, argument)
		}
		field, err := w.game.AddField(argument.Text())
		return value.Int(int(field)).AppendJSON(nil), err
	case "addStage":
		if w.looks == nil {
			w.looks = stage.NewLooks(w.game.Scene().Camera())
		}
		f.ShowJoints()
		return nil, nil
	case "addJoints":
		f.ShowJoints()
		return nil, nil
	case "addHud":
		w.showsHUD = true
		return nil, nil
	case "hud":
		if w.frame == nil {
			return nil, nil
		}
		return json.Marshal(w.frame.HUD)
	case "looks":
		if w.looks == nil {
			return nil, errors.New("frames have looks only after addStage()")
		}
		return w.looks.AppendChanges(nil), nil
	case "find":
		return value.Int(int64(f.Find(argument.Text()))).AppendJSON(nil), nil
	case "id", "get", "jointNames":
		return w.describe(state, method, argument.At(0), argument.At(1))
	case "eventType", "eventPayload":
		i, whole := argument.Int()
		if !whole || w.frame == nil || i < 0 || i >= int64(len(w.frame.Events)) {
			return nil, fmt.Errorf("the frame has no event %s", argument)
		} else if method == "eventType" {
			return value.String(w.frame.Events[i].Type).AppendJSON(nil), nil
		}
		return optional(w.frame.Events[i].Payload), nil
	}
	return nil, fmt.Errorf("this wasm file has no call %q", method)
}

func (w *world) describe(state *kernel.World, method string, entity, path value.Value) ([]byte, error) {
	number, whole := entity.Int()
	if !whole || number < 0 {
		return nil, value.Mismatch("an entity's handle, from the frame", entity)
	}
	id := w.game.Feed.ID(feed.Handle(number))
	switch {
	case id.IsZero():
		return nil, fmt.Errorf("the frame has no entity %d", number)
	case method == "id":
		return value.String(state.Name(id)).AppendJSON(nil), nil
	case method == "jointNames":
		return json.Marshal(append([]string{}, w.game.Feed.JointNames(feed.Handle(number))...))
	case path.Kind() != value.KindString:
		return nil, value.Mismatch(`a path, such as "label.text"`, path)
	}
	found, err := w.game.Feed.Get(feed.Handle(number), path.Text())
	return optional(found), err
}

// optional returns {value}, which tells undefined from null.
func optional(v value.Value) []byte { return value.Object(value.M("value", v)).AppendJSON(nil) }
