package figures

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	stepsPerPose   = 64 // which may also build a skeleton
	stepsPerDetach = 48 // its removals wait in memory until the flush
)

var verbs = []*kernel.Verb{
	kernel.DefineVerb("figures.setMode(id, mode)",
		"Holds a figure in a mode: idle, walk, run, jump, fall, sit or custom. Null lets its motion decide again.", setMode),
	kernel.DefineVerb("figures.lookAt(id, target)",
		"Turns a figure's head toward {pos} or {entity}. Null stops that.", intentSetter("lookAt")),
	kernel.DefineVerb("figures.pose(id, overrides)",
		"Replaces the rotations of joints, given by name. Null frees them.", intentSetter("overrides")),
	kernel.DefineVerb("figures.ik(id, goals)",
		"Has hand.l, hand.r, foot.l or foot.r reach for a point in the figure's own space. Null frees them.", intentSetter("ik")),
	kernel.DefineVerb("figures.setDescriptor(id, part)", "Merges part into the entity's figure.", setDescriptor),
	kernel.DefineVerb("figures.attach(item, figure, socket, offset, anchor)", "Keeps an entity at a socket of a figure.", attach),
	kernel.DefineVerb("figures.detach(item, options)",
		"Takes an entity off its socket. It stays where it is, or with keepWorld false goes on following its parent.", detach),
	kernel.DefineVerb("figures.mount(rider, figure, seat)", `Puts a rider in a figure's seat, by default "saddle".`, mountFigure),
	kernel.DefineVerb("figures.dismount(rider)", "Puts a rider down beside any kind of mount.",
		func(w *kernel.World, rider kernel.ID) (bool, error) { return Unmount(w, rider, ExitRules{}) }),
	kernel.DefineVerb("figures.socket(figure, name)", "Returns where a socket is in the world, or undefined.", socketVerb),
	kernel.DefineVerb("figures.joints(id)", "Returns the names of a figure's joints.", jointNames),
	kernel.DefineVerb("figures.sockets(id)", "Returns the names of a figure's sockets.", socketNames),
	kernel.DefineVerb("figures.presets()", "Returns the names of the presets.", presetNames),
	kernel.DefineVerb("figures.transformOf(id)", "Returns the entity's transform, or undefined.", transformOf),
}

// findCharged is [cast.find] for a verb.
func findCharged(w *kernel.World, id kernel.ID) (*cast, *actor, error) {
	if err := w.Charge(stepsPerPose); err != nil {
		return nil, nil, err
	}
	c, _ := kernel.Lookup[*cast](w)
	a, err := c.find(id)
	return c, a, err
}

func setMode(w *kernel.World, id kernel.ID, mode value.Value) (bool, error) {
	if mode.Defined() && mode.Kind() != value.KindNull && !slices.Contains(Idle.Names(), mode.Text()) {
		return false, nil
	}
	return intentSetter("mode")(w, id, mode)
}

func intentSetter(key string) func(*kernel.World, kernel.ID, value.Value) (bool, error) {
	return func(w *kernel.World, id kernel.ID, v value.Value) (bool, error) {
		if !Figures.Has(w, id) {
			return false, nil
		}
		if v.Kind() == value.KindNull {
			v = value.Value{}
		}
		intent := value.Merge(value.Object(), w.Get(id, Intents.Name())).With(value.M(key, v))
		if intent.Len() == 0 {
			Intents.Remove(w, id)
			return true, nil
		}
		return true, w.SetUnchecked(id, Intents.Name(), intent)
	}
}

func setDescriptor(w *kernel.World, id kernel.ID, part value.Value) (bool, error) {
	if !Figures.Has(w, id) {
		return false, nil
	}
	return true, w.SetUnchecked(id, Figures.Name(), value.Merge(w.Get(id, Figures.Name()), part))
}

func attach(w *kernel.World, item, figure kernel.ID, socket string, offset kernel.Opt[Offset], anchor kernel.Opt[Anchor]) (bool, error) {
	if item == figure || !w.Exists(item) || !w.Exists(figure) {
		return false, nil
	}
	c, a, err := findCharged(w, figure)
	if a == nil || a.skeleton.socket(socket) == nil {
		return false, err
	}
	attachment := Attachment{socket, offset, anchor}
	if err = errors.Join(gameplay.Parents.Set(w, item, gameplay.Parent{ID: figure}), Attachments.Set(w, item, attachment)); err != nil {
		return false, err
	}
	at, _ := c.socket(figure, a, socket)
	parent, placed := kernel.Transforms.Get(w, figure)
	if !placed {
		return true, nil
	}
	at = attachment.placement(at)
	inWorld := parent.Compose(at.transform())
	own, _ := kernel.Transforms.Get(w, item)
	own.Pos, own.Rot = inWorld.Pos, inWorld.Rot
	return true, errors.Join(gameplay.LocalTransforms.Set(w, item, at.transform()), kernel.Transforms.Set(w, item, own))
}

type detachOptions struct {
	KeepWorld kernel.Opt[bool] `json:"keepWorld"`
}

func detach(w *kernel.World, item kernel.ID, options kernel.Opt[detachOptions]) (bool, error) {
	if !Attachments.Has(w, item) {
		return false, nil
	}
	Attachments.Remove(w, item)
	if options.Or(detachOptions{}).KeepWorld.Or(true) {
		gameplay.Unparent(w, item)
	}
	return true, w.Charge(stepsPerDetach)
}

func mountFigure(w *kernel.World, rider, figure kernel.ID, seat kernel.Opt[string]) (bool, error) {
	_, a, err := findCharged(w, figure)
	if a == nil {
		return false, err
	}
	if !Mountables.Has(w, figure) {
		if err = Mountables.Set(w, figure, a.skeleton.mountable()); err != nil {
			return false, err
		}
	}
	return Mount(w, rider, figure, seat.Or("saddle"))
}

// mountable returns the seats of a figure that was given none. A biped has no saddle.
func (s *Skeleton) mountable() Mountable {
	m, side := Mountable{Reach: 2.5}, 0.6
	if s.Quadruped {
		side += s.TrunkRadius
		m.Seats = []Seat{{"saddle", "passenger", dmath.Vec3{0, s.LegLength + mul(0.95, s.TrunkRadius), 0}}}
	}
	m.Exits = []dmath.Vec3{{side, 0, 0}, {-side, 0, 0}, {0, 0, -(div(s.BodyLength, 2) + 0.6)}}
	return m
}

func socketVerb(w *kernel.World, figure kernel.ID, name string) (at kernel.Opt[kernel.Transform], err error) {
	c, a, err := findCharged(w, figure)
	if a == nil {
		return at, err
	}
	return c.worldSocket(figure, name)
}

func jointNames(w *kernel.World, id kernel.ID) (names []string, err error) {
	_, a, err := findCharged(w, id)
	for i := 0; a != nil && i < len(a.skeleton.Joints); i++ {
		names = append(names, a.skeleton.Joints[i].Name)
	}
	return names, err
}

func socketNames(w *kernel.World, id kernel.ID) (names []string, err error) {
	_, a, err := findCharged(w, id)
	for i := 0; a != nil && i < len(a.skeleton.Sockets); i++ {
		names = append(names, a.skeleton.Sockets[i].Name)
	}
	return names, err
}

func presetNames(*kernel.World) (names []string, err error) {
	for i := range presets {
		names = append(names, presets[i].name)
	}
	return names, nil
}

func transformOf(w *kernel.World, id kernel.ID) (t kernel.Opt[kernel.Transform], err error) {
	if own := kernel.Transforms.View(w, id); own != nil {
		t = kernel.Some(*own)
	}
	return t, nil
}
