package figures

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
)

// attacher keeps the localTransform of each attachment at its socket.
type attacher struct {
	*cast
	query     *kernel.Rows2[gameplay.Parent, Attachment]
	items     []item    // those of one parent together, the parents in order of their first
	revisions [2]uint64 // of the query's components, when items was made
	groups    map[kernel.ID]int
	posed     frames
}

type item struct {
	id, parent kernel.ID
	group      int
	Attachment

	skeleton *Skeleton // in which socket was looked up
	socket   *Socket
}

func newAttacher(c *cast) *attacher {
	return &attacher{cast: c, query: kernel.Query2(c.world, gameplay.Parents.Read(), Attachments.Read()), groups: map[kernel.ID]int{}}
}

func (s *attacher) needed() bool { return Attachments.Count(s.world) > 0 }

func (s *attacher) run(*kernel.Tick) error {
	revisions := [2]uint64{gameplay.Parents.Revision(s.world), Attachments.Revision(s.world)}
	if revisions != s.revisions || revisions[0] == 0 || revisions[1] == 0 {
		s.collect()
		s.revisions = revisions
	}
	for rest := s.items; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].group == rest[0].group {
			n++
		}
		if err := s.place(rest[0].parent, rest[:n]); err != nil {
			return err
		}
		rest = rest[n:]
	}
	return nil
}

func (s *attacher) collect() {
	s.items = s.items[:0]
	clear(s.groups)
	for row := range s.query.All() {
		group, known := s.groups[row.A.ID]
		if !known {
			group = len(s.groups)
			s.groups[row.A.ID] = group
		}
		s.items = append(s.items, item{id: row.ID, parent: row.A.ID, group: group, Attachment: *row.B})
	}
	slices.SortStableFunc(s.items, func(a, b item) int { return cmp.Compare(a.group, b.group) })
}

func (s *attacher) place(parent kernel.ID, items []item) error {
	a, err := s.find(parent)
	if a != nil {
		s.poseFor(parent, a, items)
	}
	for i := 0; i < len(items) && err == nil; i++ {
		switch it := &items[i]; {
		case a == nil:
			err = s.report(it.id, "parent-not-figure")
		case it.socket == nil:
			err = s.report(it.id, "unknown-socket")
		default:
			at := it.placement(s.posed.at(it.socket))
			if local := gameplay.LocalTransforms.View(s.world, it.id); local == nil || at.far(local) {
				err = gameplay.LocalTransforms.Set(s.world, it.id, at.transform())
			}
		}
	}
	return err
}

// poseFor finds the sockets of some items, and poses the joints that those need.
func (s *attacher) poseFor(parent kernel.ID, a *actor, items []item) {
	wanted := a.skeleton.Joints[hips].chain
	for i := range items {
		it := &items[i]
		if it.skeleton != a.skeleton {
			it.skeleton, it.socket = a.skeleton, a.skeleton.socket(it.Socket)
		}
		if it.socket != nil {
			wanted |= a.skeleton.Joints[it.socket.Joint].chain
		}
	}
	s.fixPose(parent, a).evaluate(wanted, &s.stances, &s.posed)
}

func (a *Attachment) placement(socket Frame) Frame {
	if offset, given := a.Offset.Get(); given {
		return socket.compose(offset.Pos.Or(dmath.Vec3{}), offset.Rot.Or(dmath.Identity()))
	}
	return socket
}
