package sandbox

import (
	"errors"
	"slices"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/scripting/internal/gojafields"
	"github.com/molen-sim/molen/scripting/internal/variables"
)

// A snapshot has a copy for each script whose variables are saved. goja has no write barrier,
// so taking one compares all that the script holds with the copy before. If anything differs
// it walks all of it, and copies the parts that do.
type snapshot struct {
	copies []*gojafields.Copy
	size   int64
	memory lastCount
}

// newWalker returns a walker of what the script can change. It calls meet, if that is not nil,
// with each object.
func (h *heap) newWalker(meet func(*goja.Object, gojafields.Class)) *gojafields.Walker {
	w := h.raw.NewWalker(func(o *goja.Object) bool {
		class := h.raw.ClassOf(o)
		if _, copied := h.frozenCopies[o]; copied || h.builtins[o] || class == gojafields.Native && !gojafields.Extensible(o) {
			return false
		}
		if meet != nil {
			meet(o, class)
		}
		return class != gojafields.Dynamic || viewOf(o) == nil
	}, func(pointer any) bool {
		_, ok := pointer.(*rows)
		return ok
	})
	for _, top := range h.tops {
		if top != nil {
			w.SkipScopes(top) // of which only the variables that functions use matter
		}
	}
	return w
}

func (h *heap) copy(handlers []goja.Value, meet func(*goja.Object, gojafields.Class)) *gojafields.Copy {
	roots := slices.Concat(handlers, h.documents, []goja.Value{h.global})
	return h.newWalker(meet).Copy(h.topLevel, roots, h.latest)
}

func (r *realm) Snapshot(reuse any, _ []variables.Node) (any, error) {
	s, ok := reuse.(*snapshot)
	if !ok {
		s = &snapshot{}
	}
	s.copies, s.size, s.memory = s.copies[:0], 0, r.memory.lastCount
	var hidden []error
	r.eachScope(func(of *scope, handlers []goja.Value) {
		h := of.heap
		if h == nil {
			return
		}
		if h.hasHiddenState || !slices.Equal(handlers, h.latestHandlers) || h.latest.Changed() {
			hidden = append(hidden, h.copyAgain(handlers)...)
			s.size += h.latest.Size()
		}
		s.copies = append(s.copies, h.latest)
	})
	return s, errors.Join(hidden...)
}

// copyAgain returns an error for each object whose state it could not copy.
func (h *heap) copyAgain(handlers []goja.Value) (hidden []error) {
	h.latest = h.copy(handlers, func(o *goja.Object, class gojafields.Class) {
		if h.hidesState(o) {
			hidden = append(hidden, &variables.Unsaveable{Node: o, What: opaqueNames[class]})
		}
	})
	h.latestHandlers, h.hasHiddenState = handlers, h.hasHiddenState || hidden != nil
	return hidden
}

func (r *realm) Restore(taken any) {
	s := taken.(*snapshot)
	r.memory.lastCount = s.memory
	for _, c := range s.copies {
		c.Restore()
	}
}

func (r *realm) SnapshotSize(taken any) int64 { return taken.(*snapshot).size }
