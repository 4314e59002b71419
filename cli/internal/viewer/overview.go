package viewer

import (
	"cmp"
	"context"
	"encoding/json"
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
		"name": v.name, "kind": r.source.kind(), "tickRate": r.world().TickRate(),
		"bindings": bindings(v.game.Input), "pointerRules": mouse.Rules(v.game.Input),
		"canPlay": r.simulation != nil, "saveName": v.freeName("play"),
	}
	if len(v.runs) > 1 {
		info["kind"], info["runs"] = "pair", []string{r.source.Name, v.runs[1].source.Name}
	}
	if isDesyncReport(r.source) {
		info["kind"] = "desync"
	}
	switch fixture := r.source.Fixture; {
	case v.difference != nil:
		info["difference"] = v.difference
	case r.Fault != "":
		info["difference"] = explainError(v.game, r.End, r.Fault)
	case fixture != nil && fixture.Expected != nil && len(v.runs) == 1 && !v.takenOver:
		info["passes"] = true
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
	filter := eventFilter{Only: query.Get("only")}
	if err := json.Unmarshal([]byte(cmp.Or(query.Get("hidden"), "{}")), &filter.Hidden); err != nil || filter.Hidden == nil {
		return nil, fmt.Errorf("hidden is %.80q; expected a JSON object with true or false for some types of event", query.Get("hidden"))
	}
	r := v.runs[0]
	types := r.eventTypes()
	for _, t := range types {
		if _, chosen := filter.Hidden[t.Name]; !chosen {
			filter.Hidden[t.Name] = t.Noisy
		}
	}
	first, end := v.extent()
	commands, events := make([]int64, buckets), make([]int64, buckets)
	for i, step := range r.Steps {
		shownAt := r.First + int64(i) + 1
		bucket := min((shownAt-first)*buckets/(end-first), buckets-1)
		commands[bucket] += int64(step.Commands)
		events[bucket] += filter.count(step)
	}
	keyframes := []int64{}
	for i := 0; i < len(r.keyframes) && r.keyframes[i] <= r.End; i += 1 + len(r.keyframes)/maxListed {
		keyframes = append(keyframes, r.keyframes[i])
	}
	return map[string]any{"first": first, "end": end, "commands": commands, "events": events, "keyframes": keyframes, "types": types}, nil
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
