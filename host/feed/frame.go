package feed

import (
	"math"
	"slices"

	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/kernel"
)

// A Handle stands for one entity, from the frame in which it appears to the one in which it has
// gone. It is never 0, is never used again, and is below 2⁵³.
type Handle uint64

// A handle is an index in the roster, and above that a count of the handles that the index has had.
const (
	indexBits   = 26
	lastHandles = 1<<53 - 1<<(indexBits+16) // from here on, an index is not used again
)

// A Frame is what to draw. It is good until the feed is next read, and until then nothing
// changes it, so a renderer may use it while the world steps.
type Frame struct {
	Tick     int64   // that runs next
	Fraction float64 // how far the poses are from the tick before towards this one

	// These have an element for each entity, in creation order.
	Entities []Handle
	Poses    []Pose
	Fields   [][]float64 // by [Field]

	// Entity i has Joints[JointStarts[i]:JointStarts[i+1]], between the same two ticks. Both are
	// empty without [Feed.ShowJoints], or if the world has no figure.
	Joints      []drawing.Joint
	JointStarts []int32

	// These are since the frame before. An entity that has come and gone meanwhile is in neither.
	Appeared, Gone []Handle
	Events         []Event
	DroppedEvents  int // how many were left out, beyond 100,000

	// HUD is nil without [Feed.ShowHUD], or if the scene has none. While it shows the same, it is
	// the same pointer. In a match, its ending is that of the confirmed tick.
	HUD        *hud.View
	HUDChanged bool // since the frame before
}

// Read returns the frame that lies a fraction of the way, from 0 to 1, between the world's
// last two ticks. After a fault its poses are those of the last good tick.
func (f *Feed) Read(fraction float64) *Frame {
	if f.world == nil {
		return &f.frame
	}
	f.catchUp()
	if f.correcting { // the rollback has stopped short
		f.noteCorrections()
	}
	frame := &f.frame
	frame.Tick, frame.Fraction = f.tick, 1
	if fraction < 1 { // and so not NaN
		frame.Fraction = max(fraction, 0)
	}
	f.readEntities()
	f.readPoses()
	f.readJoints()
	for i, field := range f.fields {
		frame.Fields[i] = resized(frame.Fields[i], len(f.ids))
		field.fill(f, frame.Fields[i])
	}
	f.readEvents()
	f.readHUD()
	for _, h := range frame.Gone {
		if e := &f.all[h.index()]; f.byID[e.id] == h.index() && e.frame != f.frames {
			delete(f.byID, e.id)
		}
	}
	return frame
}

func (h Handle) index() int32 { return int32(h & (1<<indexBits - 1)) }

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (f *Feed) readEntities() {
	frame := &f.frame
	frame.Appeared, frame.Gone = frame.Appeared[:0], frame.Gone[:0]
	if !f.changed {
		return
	}
	f.changed = false
	f.frames++
	frame.Entities = resized(frame.Entities, len(f.live))
	for i, index := range f.live {
		e := &f.all[index]
		appears := e.frame == 0 || e.frame != f.frames-1
		if appears {
			e.handle += 1 << indexBits
			frame.Appeared = append(frame.Appeared, e.handle)
		}
		if id := f.ids[i]; appears || e.id != id {
			if !appears && f.byID[e.id] == index {
				delete(f.byID, e.id)
			}
			e.id, f.byID[id] = id, index
		}
		e.frame, frame.Entities[i] = f.frames, e.handle
	}
	if len(f.live)-len(frame.Appeared) < len(f.shown) {
		for _, index := range f.shown {
			if e := &f.all[index]; e.frame != f.frames {
				frame.Gone = append(frame.Gone, e.handle)
			}
		}
	}
	f.shown = append(f.shown[:0], f.live...)
}

func (f *Feed) readPoses() {
	frame := &f.frame
	frame.Poses = resized(frame.Poses, len(f.live))
	poses, fraction := frame.Poses, float32(frame.Fraction)
	for i := 0; i < len(poses); i++ {
		i += slide(poses[i:], f.live[i:], f.previous, f.current, fraction)
		if i < len(poses) {
			poses[i].between(&f.previous[f.live[i]], &f.current[f.live[i]], fraction)
		}
	}
	now := float64(f.tick) + frame.Fraction
	left := float32(math.Exp2(-max(now-f.time, 0) * f.world.Dt() / f.options.Ease.Seconds()))
	f.time = now
	if f.confirmed == nil {
		return
	}
	confirmed := f.confirmed()
	for i, index := range f.live {
		e := &f.all[index]
		if e.correction != nil && e.correction.active {
			e.correction.apply(&poses[i], left)
		}
		if e.born >= confirmed {
			poses[i].Flags |= Unconfirmed
		}
	}
}

func (f *Feed) readEvents() {
	frame := &f.frame
	clear(frame.Events)
	frame.Events, f.events = f.events, frame.Events[:0]
	frame.DroppedEvents, f.droppedEvents = f.droppedEvents, 0
	for i := range frame.Events {
		frame.Events[i].Entity = f.Find(frame.Events[i].Payload.Get("entity").Text())
	}
}

// Find returns the entity of the last frame that has an id, or 0.
func (f *Feed) Find(id string) Handle {
	if f.world != nil {
		if index, ok := f.byID[f.world.Find(id)]; ok {
			return f.all[index].handle
		}
	}
	return 0
}

// ID returns the id that an entity of the last frame had then. It is zero for any other handle.
func (f *Feed) ID(h Handle) kernel.ID {
	if i := int(h.index()); i < len(f.all) && f.all[i].handle == h && f.all[i].frame == f.frames && f.frames > 0 {
		return f.all[i].id
	}
	return kernel.ID{}
}
