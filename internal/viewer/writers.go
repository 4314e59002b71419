package viewer

import (
	"context"
	"maps"
	"slices"

	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A write says who last changed a component, and in which tick's step.
type write struct {
	Writer string `json:"writer"`
	Tick   int64  `json:"tick"`
}

// A subject is the picked entity.
type subject struct {
	id          string
	following   bool // the next four are of the run's tick
	tick        int64
	before, now value.Value // its components around the latest step
	writers     map[string]write

	// What looking back has found, by the tick of a mark.
	atMarks map[int64]value.Value
	spans   map[int64]map[string]write // the writes up to the next mark
}

func (r *run) pick(id string) {
	if id == "" {
		r.subject = nil
	} else if r.subject == nil || r.subject.id != id {
		r.subject = &subject{id: id}
		r.subject.forget()
	}
}

func (s *subject) forget() {
	s.atMarks, s.spans = map[int64]value.Value{}, map[int64]map[string]write{}
}

func (s *subject) lose() {
	if s != nil {
		s.following = false
	}
}

func (s *subject) follow(now value.Value, writers map[string]write) {
	s.following, s.before, s.now, s.writers = true, now, now, writers
}

func (s *subject) begin(tick int64) {
	if s != nil {
		s.tick, s.before = tick, s.now
	}
}

func (s *subject) note(now value.Value, writer replay.Writer) {
	for name, data := range now.Members() {
		if !value.Identical(data, s.now.Get(name)) {
			s.writers[name] = write{writer.String(), s.tick}
		}
	}
	s.now = now
}

// followFrom jumps to a mark, knowing who wrote the subject up to there.
func (r *run) followFrom(ctx context.Context, mark int64) error {
	if r.subject == nil {
		return r.jump(mark)
	}
	writers, err := r.writersAt(ctx, mark)
	if err == nil {
		err = r.jump(mark)
	}
	if err == nil {
		r.subject.follow(r.components(r.subject.id), writers)
	}
	return err
}

// writersAt goes back mark by mark, and replays only the spans in which a
// component came to be as it is. It misses a change undone within one span.
func (r *run) writersAt(ctx context.Context, mark int64) (map[string]write, error) {
	now, err := r.subjectAt(mark)
	writers := map[string]write{}
	for end := mark; err == nil && end > r.first && len(writers) < now.Len(); {
		start := r.markBefore(end - 1)
		var then value.Value
		then, err = r.subjectAt(start)
		for name, data := range now.Members() {
			if _, found := writers[name]; err == nil && !found && !value.Identical(data, then.Get(name)) {
				var span map[string]write
				span, err = r.writesBetween(ctx, start, end)
				writers[name] = span[name]
			}
		}
		end = start
	}
	for name := range now.Members() {
		if _, found := writers[name]; !found {
			writers[name] = write{replay.Writer{System: "$build"}.String(), r.first}
		}
	}
	return writers, err
}

func (r *run) subjectAt(mark int64) (value.Value, error) {
	s := r.subject
	if _, known := s.atMarks[mark]; !known {
		if err := r.jump(mark); err != nil {
			return value.Value{}, err
		}
		s.atMarks[mark] = r.components(s.id)
	}
	return s.atMarks[mark], nil
}

func (r *run) writesBetween(ctx context.Context, start, end int64) (map[string]write, error) {
	s := r.subject
	if s.spans[start] == nil {
		if err := r.jump(start); err != nil {
			return nil, err
		}
		s.follow(r.components(s.id), map[string]write{})
		defer s.lose()
		if err := r.stepTo(ctx, end); err != nil {
			return nil, err
		}
		s.spans[start] = s.writers
	}
	return s.spans[start], nil
}

type entityView struct {
	ID         string           `json:"id"`
	Components value.Value      `json:"components"`
	Changed    []string         `json:"changed"`
	Writers    map[string]write `json:"writers"`
}

// view returns nil while the entity does not exist.
func (s *subject) view() *entityView {
	if s == nil || !s.now.Defined() {
		return nil
	}
	view := &entityView{s.id, s.now, []string{}, maps.Clone(s.writers)}
	maps.DeleteFunc(view.Writers, func(name string, _ write) bool { return !s.now.Get(name).Defined() })
	before := s.before
	if !before.Defined() {
		before = value.Object()
	}
	for _, f := range differing(s.id, before, s.now) {
		if len(view.Changed) < maxListed {
			view.Changed = append(view.Changed, value.FormatPath(f.Path))
		}
	}
	return view
}

// differing leaves out what differs only in the order of its members.
func differing(id string, a, b value.Value) []keyframe.Field {
	fields := keyframe.Filter{}.Fields(keyframe.Difference{Entity: id, Before: a, After: b})
	return slices.DeleteFunc(fields, func(f keyframe.Field) bool { return !f.Numeric() && value.Equal(f.Before, f.After) })
}
