package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

// everyCommand lists a program's commands, the root first. They are fresh, as flags keep their values.
func everyCommand(p Program) []*cobra.Command {
	all := []*cobra.Command{rootCommand(newSession(p, io.Discard, io.Discard))}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Commands()...)
	}
	return all
}

var exampleWord = regexp.MustCompile(`'[^']*'|[^\s)]+`)

// examples returns the arguments of each of a command's examples.
func examples(c *cobra.Command) (all [][]string) {
	for line := range strings.Lines(c.Example) {
		if strings.HasPrefix(line, "  # ") {
			continue
		}
		_, line, _ = strings.Cut(line, c.Root().Name()+" ")
		line, _, _ = strings.Cut(line, "|")
		words := exampleWord.FindAllString(line, -1)
		for i := range words {
			words[i] = strings.Trim(words[i], "'")
		}
		all = append(all, words)
	}
	return all
}

// parse does with a command line all that comes before the work.
func parse(p Program, args []string) (*cobra.Command, error) {
	c, rest, err := everyCommand(p)[0].Find(args)
	if err = cmp.Or(err, c.ParseFlags(rest)); err == nil && c.HasSubCommands() {
		err = errors.New("it names no command")
	}
	return c, cmp.Or(err, c.ValidateArgs(c.Flags().Args()))
}

var ownGame = Program{Plugins: []kernel.Plugin{{Name: "game"}}}

func TestEveryCommandHasHelpAndAnExampleThatParses(t *testing.T) {
	for _, p := range []Program{{}, ownGame} {
		for _, c := range everyCommand(p) {
			if c.Short == "" || len(c.Short) > 75 || c.Long == "" {
				t.Errorf("%s needs a summary of one line, and a description", c.CommandPath())
			}
			shown := false
			for _, args := range examples(c) {
				run, err := parse(p, args)
				if err != nil {
					t.Errorf("%s: the example %q: %v", c.CommandPath(), args, err)
				}
				shown = shown || strings.HasPrefix(run.CommandPath(), c.CommandPath())
			}
			if !shown {
				t.Errorf("%s has no example of itself", c.CommandPath())
			}
		}
	}
	for _, wrong := range []string{"sim", "sim run a.json", "replay", "diff a b c", "fuzz --rnus 2", "replay a --scene b --bundles c"} {
		if _, err := parse(Program{}, strings.Fields(wrong)); err == nil {
			t.Errorf("%q parses", wrong)
		}
	}
}

func TestAGamesOwnHelpHasItsNameAndNoNeedlessScene(t *testing.T) {
	root := everyCommand(ownGame)[0]
	for name, want := range map[string]string{
		"sim run": "sim run --ticks 150 --hash\n", "replay": "replay run.mrec\n", "bundle": "bundle scene.json --out", "validate": "validate scene.json\n",
	} {
		c, _, _ := root.Find(strings.Fields(name))
		if !strings.Contains(c.Example, "  "+filepath.Base(strings.TrimSuffix(os.Args[0], ".exe"))+" "+want) || strings.Contains(c.Example, "molen") {
			t.Errorf("want %q by the program's name in:\n%s", want, c.Example)
		}
	}
}

// The examples run in a new project, after those of sim run, whose files they use.
func TestExamplesRun(t *testing.T) {
	const serves = "it runs until it is stopped, or needs one that does"
	left := map[string]string{
		"watch": serves, "view": serves, "relay": serves, "bot": serves, "referee": serves,
		"export": "it compiles molen", "new": "testdata/new.txtar runs it", "fetch": "it only says what to do instead",
	}
	shorter := map[string][]string{"fuzz": {"--runs=1", "--ticks=10"}, "sweep": {"--seeds=1..2", "--ticks=10"}, "shot": {"--size=32x20"}}
	follow := func(t *testing.T, dir string, c *cobra.Command) {
		for _, args := range examples(c) {
			if run, _ := parse(Program{}, args); left[run.Name()] != "" && args[0] != "new" {
				continue
			}
			if i := slices.Index(args, "--seeds"); i >= 0 {
				args[i+1] = "1..2"
			}
			molen := exec.Command("molen", append(args, shorter[c.Name()]...)...) // TestMain has put this build first on the path
			molen.Dir = dir
			if out, err := molen.CombinedOutput(); err != nil {
				t.Errorf("%q: %v\n%s", args, err, out)
			}
		}
	}
	sample := t.TempDir()
	if code := (Program{}).Run(t.Context(), []string{"new", sample}, io.Discard, t.Output()); code != 0 {
		t.Fatalf("molen new exits %d", code)
	}
	addKit(t, sample)
	must.Do(os.CopyFS(filepath.Join(sample, "village"), os.DirFS("../content/worldgen/testdata/village")))
	simRun, _, _ := everyCommand(Program{})[0].Find([]string{"sim", "run"})
	follow(t, sample, simRun)
	for _, c := range everyCommand(Program{}) {
		if left[c.Name()] == "" && c.Name() != "run" {
			t.Run(c.Name(), func(t *testing.T) {
				t.Parallel()
				follow(t, copyOf(t, sample), c)
			})
		}
	}
}

// addKit gives a project the pack that examples name, as the folder kit and as kit.zip.
func addKit(t *testing.T, project string) {
	kit, built := filepath.Join(project, "kit"), t.TempDir()
	must.Do(os.CopyFS(kit, os.DirFS("../samples/ride/farm")))
	if code := (Program{}).Run(t.Context(), []string{"pack", "build", kit, "--out-dir", built}, io.Discard, t.Output()); code != 0 {
		t.Fatalf("molen pack build exits %d", code)
	}
	must.Do(os.Rename(must.Get(filepath.Glob(filepath.Join(built, "*.zip")))[0], kit+".zip"))
}

func copyOf(t *testing.T, folder string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	return dir
}
