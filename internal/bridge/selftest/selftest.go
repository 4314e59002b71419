// Package selftest says whether this machine computes what every other does.
// answers.go has the known answers; each plugin brings its own, as a probe.
package selftest

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/molen-sim/molen/content/tilemap"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/gameplay/ambient"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/state/fpenv"
	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/character"
	"github.com/molen-sim/molen/physics/kinematics"
	"github.com/molen-sim/molen/physics/platformer"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/scripting"
)

// A Report holds the outcome of each check.
type Report []Result

// A Result is the outcome of one check.
type Result struct {
	Name    string
	Problem string // "" if this machine agrees, or it did not run
	Skipped string // why it did not run
}

func builtIn() []kernel.Plugin {
	return []kernel.Plugin{
		gameplay.Plugin(), physics.Plugin(), new(physics.Terrain).Plugin(),
		kinematics.Plugin(kinematics.Flat), platformer.Plugin(), character.Plugin(), rigid.Plugin(rigid.Options{}), tilemap.Probed(), figures.Plugin(),
		ambient.Plugin(ambient.Options{}), scripts(),
	}
}

// Run checks the known answers, and the probes of molen's plugins and of these.
func Run(plugins []kernel.Plugin) Report {
	report := Report{check(answer{"floating-point settings", "", func() (string, error) { return "", fpenv.Check() }})}
	for _, a := range answers {
		report = append(report, check(a))
	}
	for _, p := range slices.Concat(builtIn(), stock.Plugins(), plugins) {
		switch name := "plugin " + p.Name; {
		case p.Probe.Ticks == 0 && p.Probe.Digest == "" && p.Probe.Start == nil:
			report = append(report, Result{Name: name, Skipped: "it has no probe"})
		case p.Probe.Ticks <= 0:
			report = append(report, Result{Name: name, Problem: "its probe runs no tick, and so checks nothing; set Probe.Ticks"})
		default:
			report = append(report, check(answer{name, p.Probe.Digest, p.Fingerprint}))
		}
	}
	return report
}

func check(a answer) Result {
	got, err := a.compute()
	switch {
	case err != nil:
		return Result{Name: a.name, Problem: err.Error()}
	case got != a.want:
		return Result{Name: a.name, Problem: fmt.Sprintf("got %q, expected %q", got, a.want)}
	}
	return Result{Name: a.name}
}

// Agrees reports whether every check that ran gave its known answer.
func (r Report) Agrees() bool {
	_, failed := r.count()
	return failed == 0
}

func (r Report) count() (ran, failed int) {
	for _, result := range r {
		if result.Skipped == "" {
			ran++
		}
		if result.Problem != "" {
			failed++
		}
	}
	return ran, failed
}

// String returns a line for each check, and then the verdict.
func (r Report) String() string {
	var b strings.Builder
	for _, result := range r {
		line := "✓ " + result.Name
		if result.Problem != "" {
			line = "✗ " + result.Name + ": " + result.Problem
		} else if result.Skipped != "" {
			line = "- " + result.Name + ": not run, as " + result.Skipped
		}
		fmt.Fprintln(&b, " ", document.Escape(line))
	}
	platform := fmt.Sprintf("%s/%s, %s", runtime.GOOS, runtime.GOARCH, runtime.Version())
	if ran, failed := r.count(); failed > 0 {
		fmt.Fprintf(&b, "✖ this machine (%s) disagrees on %d of %d checks\n", platform, failed, ran)
	} else {
		fmt.Fprintf(&b, "✓ this machine (%s) agrees on all %d checks\n", platform, ran)
	}
	return b.String()
}

// scripts returns the plugin of any program, since all have the same probe.
func scripts() kernel.Plugin {
	program, err := scripting.Compile([]scripting.Script{{ID: "none"}}, scripting.Options{})
	if err != nil {
		panic(err)
	}
	return program.Plugin(nil)
}
