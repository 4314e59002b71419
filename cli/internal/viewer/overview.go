package viewer

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/bridge/mouse"
	"github.com/molen-sim/molen/value"
)

const maxBuckets = 4096

func (v *Viewer) info(context.Context, url.Values) (any, error) {
	r := v.runs[0]
	info := map[string]any{
		"name": r.source.Name, "kind": r.source.kind(), "tickRate": r.world().TickRate(),
		"bindings": bindings(v.game.Input), "pointerRules": mouse.Rules(v.game.Input),
		"canPlay": r.simulation != nil, "saveName": v.freeName("play"),
	}
	if len(v.runs) > 1 {
		info["kind"], info["runs"] = "pair", []string{r.source.Name, v.runs[1].source.Name}
	}
	if v.difference != nil {
		info["difference"] = v.difference
	}
	return info, nil
}

func bindings(input value.Value) value.Value {
	if profile := input.Get("profile").Text(); profile != "" {
		input = input.Get("profiles").Get(profile)
	}
	return value.Merge(value.Object(), input.Get("bindings"))
}

func (v *Viewer) timeline(_ context.Context, query url.Values) (any, error) {
	buckets, err := strconv.ParseInt(cmp.Or(query.Get("buckets"), "256"), 10, 64)
	if err != nil || buckets < 1 || buckets > maxBuckets {
		return nil, fmt.Errorf("buckets is %.20q; expected a whole number from 1 to %d", query.Get("buckets"), maxBuckets)
	}
	r := v.runs[0]
	first, end := v.extent()
	commands, events := make([]int64, buckets), make([]int64, buckets)
	for i, b := range r.Steps {
		bucket := (r.First + int64(i) - first) * buckets / (end - first)
		commands[bucket] += int64(b.Commands)
		events[bucket] += int64(b.Events)
	}
	keyframes := []int64{}
	for i := 0; i < len(r.keyframes) && r.keyframes[i] <= r.End; i += 1 + len(r.keyframes)/maxListed {
		keyframes = append(keyframes, r.keyframes[i])
	}
	return map[string]any{"first": first, "end": end, "commands": commands, "events": events, "keyframes": keyframes}, nil
}

func (v *Viewer) entities(ctx context.Context, query url.Values) (any, error) {
	if err := v.seekRuns(ctx); err != nil {
		return nil, err
	}
	w, err := v.runs[0].World()
	filter, ids, total := strings.ToLower(query.Get("filter")), []string{}, 0
	for id := range w.Entities() {
		if name := w.Name(id); strings.Contains(strings.ToLower(name), filter) {
			total++
			if total <= maxListed {
				ids = append(ids, name)
			}
		}
	}
	return map[string]any{"ids": ids, "total": total}, err
}
