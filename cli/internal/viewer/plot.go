package viewer

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/value"
)

const maxSamples = 512

// A plot keeps its samples, and gathers more as the run is played.
type plot struct {
	entity, path string
	first        int64
	stride       int64 // a power of two, so that a long run is sampled at its snapshots
	samples      map[int64]value.Value
}

func (p *plot) sample(r *run) {
	if p == nil || (r.Position-p.first)%p.stride != 0 || len(p.samples) > 2*maxSamples {
		return
	}
	switch field := fieldAt(r.Components(p.entity), "."+p.path); field.Kind() {
	case value.KindNumber:
		p.samples[r.Position] = field
	case value.KindBool:
		p.samples[r.Position] = map[bool]value.Value{false: value.Int(0), true: value.Int(1)}[field.Bool()]
	default:
		p.samples[r.Position] = value.Null()
	}
}

// fieldAt follows a path such as ".transform.pos[1]". It tries the keys that are
// there, since a key may itself hold a dot or a bracket.
func fieldAt(v value.Value, path string) value.Value {
	if path == "" {
		return v
	}
	if index, rest, ok := strings.Cut(path[1:], "]"); ok && path[0] == '[' {
		if i, err := strconv.Atoi(index); err == nil && v.Kind() == value.KindArray && i >= 0 && i < v.Len() {
			return fieldAt(v.At(i), rest)
		}
		if member := v.Get(index); member.Defined() {
			return fieldAt(member, rest)
		}
	}
	for key, member := range v.Members() {
		if rest, ok := strings.CutPrefix(path, "."+key); ok {
			if found := fieldAt(member, rest); found.Defined() {
				return found
			}
		}
	}
	return value.Value{}
}

// values returns a sample for each tick, null where the run has no number.
func (r *run) values(ctx context.Context, want plot, ticks []int64) ([]value.Value, error) {
	if p := r.plot; p == nil || p.entity != want.entity || p.path != want.path {
		want.samples = map[int64]value.Value{}
		r.plot = &want
	}
	p, values := r.plot, make([]value.Value, len(ticks))
	p.stride = want.stride
	maps.DeleteFunc(p.samples, func(tick int64, _ value.Value) bool { return (tick-p.first)%p.stride != 0 })
	for i, tick := range ticks {
		if _, known := p.samples[tick]; !known && tick == r.Clamp(tick) {
			if err := r.GoTo(ctx, tick); err != nil {
				return nil, err
			}
			p.sample(r)
		}
		values[i] = p.samples[tick]
		if !values[i].Defined() {
			values[i] = value.Null()
		}
	}
	return values, nil
}

func (v *Viewer) plot(ctx context.Context, query url.Values) (any, error) {
	first, end := v.extent()
	want := plot{entity: query.Get("entity"), path: query.Get("path"), first: first, stride: 1}
	if want.entity == "" || want.path == "" {
		return nil, errors.New("a plot needs an entity and a path, such as transform.pos[1]")
	}
	for (end-first)/want.stride >= maxSamples {
		want.stride *= 2
	}
	var ticks []int64
	for tick := first; tick <= end; tick += want.stride {
		ticks = append(ticks, tick)
	}
	answer := map[string]any{"ticks": ticks}
	for i, r := range v.runs {
		values, err := r.values(ctx, want, ticks)
		if err != nil {
			return nil, err
		}
		answer[[]string{"values", "other"}[i]] = values
	}
	return answer, nil
}
