package cli_test

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

const duelHunter = "../samples/duel/bots/hunter.ts"

// runLine runs a command line that has no quotes, and returns its standard output.
func runLine(t *testing.T, p cli.Program, wantCode int, line string) string {
	t.Helper()
	var out, errs bytes.Buffer
	if code := p.Run(t.Context(), strings.Fields(line), &out, &errs); code != wantCode {
		t.Fatalf("%s: exit %d, want %d\n%s%s", line, code, wantCode, &out, &errs)
	}
	return out.String()
}

func TestOneSeedGivesOneMatch(t *testing.T) {
	t.Parallel()
	line := "match ../samples/duel --players 4 --ticks 150 --rtt 120ms --jitter 20ms --loss 2% --late p4@40 --drop p2@80 --bot " + duelHunter
	first := runLine(t, cli.Program{}, 0, line+" --seed 1")
	again := runLine(t, cli.Program{}, 0, line+" --seed 1 --interpret")
	other := runLine(t, cli.Program{}, 0, line+" --seed 2")
	hash := regexp.MustCompile(`(?m)^hash: \S+`)
	if first != again || hash.FindString(first) == hash.FindString(other) || strings.Contains(first, "rollbacks: 0") {
		t.Errorf("seed 1:\n%sagain:\n%sseed 2:\n%s", first, again, other)
	}
}

func TestTheDuelsFixturePassesItsAssertionsInAMatch(t *testing.T) {
	t.Parallel()
	runLine(t, cli.Program{}, 0, "match ../samples/duel --ticks 120 --rtt 40ms --commands ../samples/duel/win.replay.json --assert ../samples/duel/win.assert.json")
}

// forgetful keeps the number of jumps where no rollback reaches it.
var forgetful = kernel.Plugin{Name: "forgetful", Commands: []kernel.CommandType{kernel.DefineCommandJSON("jump", nil)}, Setup: func(w *kernel.World) error {
	jumper, err := w.SpawnAs(w.ID("jumper"), kernel.Transforms.With(kernel.Transform{}))
	if err != nil {
		return err
	}
	jumps := 0.0
	_, err = w.OnCommand("jump", func(*kernel.Tick, *kernel.Delivery) error {
		jumps++
		kernel.Transforms.Edit(w, jumper).Pos[1] = jumps
		return nil
	})
	return err
}}

func TestMatchFindsAPlantedDesyncAndItsSeedReproducesIt(t *testing.T) {
	t.Parallel()
	p := cli.Program{Plugins: []kernel.Plugin{forgetful}}
	runLine(t, p, 0, "match --players 3 --ticks 90 --rtt 200ms --window 0") // nothing is run twice
	many := runLine(t, p, 1, "match --players 3 --ticks 90 --rtt 200ms --loss 5% --seeds 7..9")
	failures := regexp.MustCompile(`(?s)(✖ .*?reproduce: \S+ (match [^\n]*))`).FindAllStringSubmatch(many, -1)
	if len(failures) != 3 {
		t.Fatalf("want three failures in:\n%s", many)
	}
	for _, failure := range failures {
		one := runLine(t, p, 1, failure[2])
		if !strings.Contains(one, failure[1]) || !strings.Contains(one, "desync at tick") || !strings.Contains(one, "jumper") {
			t.Errorf("%s gave:\n%s\nwant:\n%s", failure[2], one, failure[1])
		}
	}
}

func TestTheViewerOpensTheDesyncReportThatMatchNames(t *testing.T) {
	t.Parallel()
	p := cli.Program{Plugins: []kernel.Plugin{forgetful}}
	out := runLine(t, p, 1, "match --players 3 --ticks 90 --rtt 200ms --loss 5% --seed 7 --reports "+t.TempDir())
	file := regexp.MustCompile(`(?m)^report: (.*)\nsee it: \S+ view `).FindStringSubmatch(out)
	if file == nil {
		t.Fatalf("no report to view in:\n%s", out)
	}
	ctx, stop := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	var viewing sync.WaitGroup
	defer viewing.Wait()
	defer stop()
	viewing.Go(func() {
		p.Run(ctx, []string{"view", file[1], "--no-open"}, stdout, t.Output())
		_ = stdout.Close()
	})
	url, _, _ := strings.Cut(must.Get(bufio.NewReader(printed).ReadString('\n')), " ")
	response, err := http.DefaultClient.Do(must.Get(http.NewRequestWithContext(ctx, http.MethodGet, url+"api/info", nil)))
	must.Do(err)
	defer func() { _ = response.Body.Close() }()
	if info := string(must.Get(io.ReadAll(response.Body))); !strings.Contains(info, `"headline":"jumper.transform.pos[1] differs`) {
		t.Errorf("the page is told %s", info)
	}
}

func TestTheBotOfTheGuidePlays(t *testing.T) {
	t.Parallel()
	guide := string(must.Get(os.ReadFile("../docs/guides/bots.md")))
	file := filepath.Join(t.TempDir(), "walker.ts")
	if err := os.WriteFile(file, []byte(regexp.MustCompile("(?s)```ts(.*?)```").FindStringSubmatch(guide)[1]), 0o644); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	code := cli.Program{}.Run(t.Context(), []string{"sim", "run", "../samples/duel", "--players", "2", "--ticks", "12", "--bot", file}, &out, &out)
	if code != 0 || !regexp.MustCompile(`tick 11 \[molen script "p2"\] at \[ ?5\.`).Match(out.Bytes()) {
		t.Errorf("exit %d, and p2 should have walked from x = 7 to under 6:\n%s", code, &out)
	}
}

func TestAMultiplayerTemplatePlaysTheMatchesOfItsWorkflow(t *testing.T) {
	for template, want := range map[string]int{"duel": 2, "shooter": 2, "skirmish": 2, "arena": 0} {
		t.Chdir(t.TempDir())
		runLine(t, cli.Program{}, 0, "new . --template "+template)
		lines := regexp.MustCompile(`molen (match .*)`).FindAllStringSubmatch(string(must.Get(os.ReadFile(".github/workflows/ci.yml"))), -1)
		if inReadme := bytes.Contains(must.Get(os.ReadFile("README.md")), []byte("molen match")); len(lines) != want || inReadme != (want > 0) {
			t.Fatalf("%s: the workflow has %q; in the README: %v", template, lines, inReadme)
		}
		if want > 0 {
			runLine(t, cli.Program{}, 0, lines[0][1]+" --ticks 30")
			runLine(t, cli.Program{}, 0, lines[1][1]+" --ticks 160")
		}
	}
}
