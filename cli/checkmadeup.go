package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/cli/internal/fuzz"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// madeUp is the commands that check played because it was given none.
type madeUp struct {
	commands int
	players  []string
	file     string // where --out put them; "" if nowhere
	again    string // the command line that checks that file
}

// checkMadeUp checks a run again with made-up commands, after it has passed with
// none. If the game takes no commands, the result stays as it is.
func (s *session) checkMadeUp(ctx context.Context, subject checkSubject, keep *exhibit, idle checkResult) checkResult {
	play, err := fuzz.MakeUp(ctx, subject.build, subject.base, subject.input())
	if err != nil {
		return checkResult{err: err}
	}
	if play == nil {
		return idle
	}
	f, unsent := play.Fixture, play.Unsent
	s.warnOfUnsent(unsent)
	if play.Fault != nil {
		s.warn(fmt.Sprintf("made-up commands reach a fault, which was left out of the check; molen fuzz looks into those: %v", play.Fault))
	}
	result := s.checkOnce(ctx, "checking made-up commands", subject.build, f.Check)
	if ctx.Err() != nil {
		return result
	}
	result.madeUp = &madeUp{commands: len(f.Commands)}
	for _, c := range f.Commands {
		result.madeUp.players = append(result.madeUp.players, c.Source)
	}
	slices.Sort(result.madeUp.players)
	result.madeUp.players = slices.Compact(result.madeUp.players)
	if result.passed() {
		coverage := result.report.Coverage
		coverage.Add(idle.report.Coverage)
		if coverage.Commands == 0 && len(unsent) > 0 {
			result.report.Verdict = replay.Unverified
		}
	}
	if keep == nil {
		return result
	}
	file := keep.name()
	if err := keep.writeFixture(file, *f); err != nil {
		return checkResult{err: err}
	}
	result.madeUp.file, result.madeUp.again = file, keep.commandLine("check", file)
	return result
}

func (m *madeUp) json() value.Value {
	if m == nil {
		return value.Value{}
	}
	var file value.Value
	if m.file != "" {
		file = value.String(m.file)
	}
	players := value.ArrayOf(len(m.players), func(i int) value.Value { return value.String(m.players[i]) })
	return value.Object(value.M("commands", value.Int(m.commands)), value.M("players", players), value.M("file", file))
}

// text returns the lines that follow a report.
func (m *madeUp) text(passed bool) string {
	if m == nil {
		return ""
	}
	if m.commands == 0 {
		return "  the run had no commands, and none could be made up\n  → give some with --commands\n"
	}
	text := document.Escape("  the run had no commands, so they were made up, for "+strings.Join(m.players, ", ")) + "\n"
	switch {
	case m.file != "":
		text += document.Escape("  → wrote them to "+m.file+"; check them again with: "+m.again) + "\n"
	case !passed:
		text += "  → they are the same each time; --out FILE keeps them as a fixture, to check, replay or view\n"
	}
	return text
}

func (s *session) warnOfUnsent(types []string) {
	if len(types) > 0 {
		s.warn(fmt.Sprintf(`no valid command was made of the types %q; "examples" in a payload's schema are played as given`, types))
	}
}

// input returns the scene's input block, or undefined.
func (g game) input() value.Value {
	if g.scene == nil {
		return value.Value{}
	}
	return g.scene.Input()
}
