package figures

import (
	"cmp"
	"maps"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// positions remembers where the figures that have no velocity of their own last were.
type positions struct {
	world *kernel.World
	list  []position
	index map[kernel.ID]int
	saved value.Value // undefined when out of date
}

type position struct {
	id   kernel.ID
	name string
	pos  dmath.Vec3
	seen bool // in the pass under way
}

func (p *positions) provider() kernel.Provider {
	return kernel.Provider{
		Name: "figures", Save: p.save, Load: p.load,
		Copy: func(reuse any) any {
			list, _ := reuse.(*[]position)
			if list == nil {
				list = new([]position)
			}
			*list = append((*list)[:0], p.list...)
			return list
		},
		Restore: func(copied any) { p.replace(*copied.(*[]position)) },
	}
}

// visit keeps an entity's entry through this pass, and returns it or nil.
func (p *positions) visit(id kernel.ID) *position {
	i, known := p.index[id]
	if !known {
		return nil
	}
	p.list[i].seen = true
	return &p.list[i]
}

// move remembers pos, and returns how far it is from what was remembered.
func (p *positions) move(id kernel.ID, entry *position, pos dmath.Vec3) (moved dmath.Vec3) {
	p.saved = value.Value{}
	if entry == nil {
		p.index[id], p.list = len(p.list), append(p.list, position{id, p.world.Name(id), pos, true})
		return moved
	}
	moved, entry.pos = pos.Sub(entry.pos), pos
	return moved
}

// endPass drops the entries that were not visited.
func (p *positions) endPass() {
	if kept := slices.DeleteFunc(p.list, func(entry position) bool { return !entry.seen }); len(kept) < len(p.list) {
		p.replace(kept)
	}
	for i := range p.list {
		p.list[i].seen = false
	}
}

func (p *positions) replace(list []position) {
	if len(list)+len(p.list) == 0 {
		return
	}
	p.list, p.saved = append(p.list[:0], list...), value.Value{}
	clear(p.index)
	for i, entry := range p.list {
		p.index[entry.id] = i
	}
}

func (p *positions) save() value.Value {
	if !p.saved.Defined() {
		members := make([]value.Member, len(p.list))
		for i, entry := range p.list {
			members[i] = value.M(entry.name, value.Numbers(entry.pos[:]...))
		}
		p.saved = value.Object(value.M("prev", sortedObject(members)))
	}
	return p.saved
}

// sortedObject gives the same order whatever a file did to it, which the checksum sees.
func sortedObject(members []value.Member) value.Value {
	slices.SortFunc(members, func(a, b value.Member) int { return cmp.Compare(a.Key, b.Key) })
	return value.Object(members...)
}

func (p *positions) load(saved value.Value) (commit func(), err error) {
	prev := saved.Get("prev")
	if prev.Kind() != value.KindObject {
		return nil, value.Within(value.Mismatch("an object", prev), "prev")
	}
	list := make([]position, prev.Len())
	for i := range list {
		list[i].name = prev.Key(i)
		if !readNumbers(prev.At(i), list[i].pos[:]) {
			return nil, value.Within(value.Mismatch("an array of 3 numbers", prev.At(i)), "prev", prev.Key(i))
		}
	}
	return func() {
		for i := range list {
			list[i].id = p.world.ID(list[i].name)
		}
		p.replace(list)
	}, nil
}

// notes are what a cast keeps that Molen JS neither hashes nor saves: the failures that
// were reported, and the poses that were fixed before their tick began.
type notes struct {
	reported map[report]bool
	poses    []namedPose
	tick     int64
}

type namedPose struct {
	name string
	pose pose
}

func (c *cast) provider() kernel.Provider {
	return kernel.Provider{
		Name: "figures-notes", Unchecked: true, Save: c.save, Load: c.load, Copy: c.copy,
		Restore: func(copied any) { c.restore(copied.(*notes)) },
	}
}

// held returns the actors whose pose is fixed for the world's tick.
func (c *cast) held() []*actor {
	if c.posedAt != c.world.Tick() {
		return nil
	}
	return c.posed
}

func (c *cast) copy(reuse any) any {
	n, _ := reuse.(*notes)
	if n == nil {
		n = &notes{reported: map[report]bool{}}
	}
	clear(n.reported)
	maps.Copy(n.reported, c.reported)
	n.poses, n.tick = n.poses[:0], c.world.Tick()
	for _, a := range c.held() {
		n.poses = append(n.poses, namedPose{a.name, a.pose})
	}
	return n
}

func (c *cast) restore(n *notes) {
	clear(c.reported)
	maps.Copy(c.reported, n.reported)
	c.releasePoses()
	c.posedAt = n.tick
	for _, p := range n.poses {
		a := c.actor(c.world.ID(p.name), p.name)
		a.pose = p.pose
		c.hold(a)
	}
}

func (c *cast) save() value.Value {
	if len(c.reported)+len(c.held()) == 0 {
		return value.Value{}
	}
	reports := slices.SortedFunc(maps.Keys(c.reported), func(a, b report) int {
		return cmp.Or(cmp.Compare(a.entity, b.entity), cmp.Compare(a.code, b.code))
	})
	var poses []value.Member
	for _, a := range c.held() {
		var posed frames
		count := a.pose.jointCount()
		a.pose.evaluate(1<<count-1, &c.stances, &posed)
		joints := value.ArrayOf(count, func(i int) value.Value { return value.Numbers(append(posed[i].Pos[:], posed[i].Rot[:]...)...) })
		if joints.CheckFinite() == nil {
			poses = append(poses, value.M(a.name, joints))
		}
	}
	return value.Object(
		value.M("reported", value.ArrayOf(len(reports), func(i int) value.Value {
			return value.Object(value.M("entity", value.String(reports[i].entity)), value.M("code", value.String(reports[i].code)))
		})),
		value.M("tick", value.Int(c.world.Tick())),
		value.M("poses", sortedObject(poses)),
	)
}

func (c *cast) load(saved value.Value) (commit func(), err error) {
	n := &notes{reported: map[report]bool{}}
	n.tick, _ = saved.Get("tick").Int()
	for _, entry := range saved.Get("reported").Elements() {
		if entry.Get("entity").Kind() != value.KindString || entry.Get("code").Kind() != value.KindString {
			return nil, value.Within(value.Mismatch("an entity and a code", entry), "reported")
		}
		n.reported[report{entry.Get("entity").Text(), entry.Get("code").Text()}] = true
	}
	for name, joints := range saved.Get("poses").Members() {
		if joints.Kind() != value.KindArray || joints.Len() > jointsOfAny {
			return nil, value.Within(value.Mismatch("an array of a figure's joints", joints), "poses", name)
		}
		loaded := make([]Frame, joints.Len())
		for i := range loaded {
			var numbers [7]float64
			if !readNumbers(joints.At(i), numbers[:]) {
				return nil, value.Within(value.Mismatch("an array of 7 numbers", joints.At(i)), "poses", name)
			}
			loaded[i] = Frame{dmath.Vec3(numbers[:3]), dmath.Quat(numbers[3:])}
		}
		n.poses = append(n.poses, namedPose{name, pose{loaded: loaded}})
	}
	return func() { c.restore(n) }, nil
}
