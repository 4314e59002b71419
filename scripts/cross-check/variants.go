package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

var variants = program{pkg: "./scripts/cross-check/testdata/variants"}

// A trial replays the variants, as recorded on amd64, on one target.
type trial struct {
	target     string
	green, red []string
}

// The last two also prove that those targets' settings take effect.
var trials = []trial{
	{"amd64", []string{"sound", "no-barrier", "math-exp"}, nil},
	{"arm64", []string{"sound"}, []string{"no-barrier", "math-exp"}},
	{"amd64-v3", []string{"sound"}, []string{"no-barrier"}},
	{"amd64-nofma", []string{"sound", "no-barrier"}, []string{"math-exp"}},
}

const (
	variantScene = `{"format": "molen/scene@3", "name": "variant", "uses": [%q],
		"entities": [{"id": "a", "components": {"level": {"x": 0.1}}}]}`
	variantFixture = `{"format": "molen/replay@1", "engine": "0", "scene": "%s.json", "ticks": 200, "commands": []}`
)

func (b *builder) recordVariants(ctx context.Context) error {
	reference := linux("amd64", "x86_64")
	for _, name := range trials[0].green {
		err := errors.Join(
			os.WriteFile(filepath.Join(b.files(), name+".json"), fmt.Appendf(nil, variantScene, name), 0o644),
			os.WriteFile(filepath.Join(b.files(), name+".replay.json"), fmt.Appendf(nil, variantFixture, name), 0o644),
			b.runAll(ctx, reference, []check{{name: name, program: variants, args: []string{"replay", name + ".replay.json", "--record"}}}),
		)
		if err != nil {
			return fmt.Errorf("recording %s: %w", name, err)
		}
	}
	return nil
}

// showFailure shows that the cross-check can fail.
func (b *builder) showFailure(ctx context.Context) outcome {
	o := outcome{name: "variants", status: passed}
	on := make([]target, len(trials))
	for i, trial := range trials {
		chosen, err := chooseTargets(trial.target, false)
		if err != nil {
			return o.failing(err)
		}
		on[i] = chosen[0]
		if on[i].obstacle() != "" {
			return outcome{name: o.name, status: notRun, summary: trial.target + ": " + on[i].obstacle()}
		}
	}
	if err := b.recordVariants(ctx); err != nil {
		return o.failing(err)
	}
	o.summary = "recorded on amd64, and as they must be:"
	for i, trial := range trials {
		var checks []check
		for _, name := range trial.green {
			checks = append(checks, matches(variants, name+".replay.json"))
		}
		for _, name := range trial.red {
			checks = append(checks, diverges(variants, name+".replay.json", "first differs at tick"))
		}
		o = o.failing(b.runAll(ctx, on[i], checks))
		o.summary += fmt.Sprintf("\n%-12s green %v, red %v", trial.target, trial.green, trial.red)
	}
	return o
}
