package cli

import (
	"cmp"
	"context"
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/molen-sim/molen/internal/text/document"
)

// complete returns the words that a shell is offered, and last cobra's directive.
func complete(words ...string) string {
	var out strings.Builder
	Program{}.Run(context.Background(), append([]string{cobra.ShellCompNoDescRequestCmd}, words...), &out, io.Discard)
	return strings.Join(strings.Fields(out.String()), " ")
}

const (
	anyFile    = ":0"
	noFiles    = ":4"
	extensions = ":8"
	folders    = ":16"
)

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"re":                         "referee relay replay " + noFiles,
		"sim ":                       "run sweep watch " + noFiles,
		"help sim w":                 "watch " + noFiles,
		"sim run ":                   "json zip " + extensions,
		"sim run a.json ":            noFiles,
		"sim run --h":                "--hash --help " + noFiles,
		"sim run --with a.json --wi": "--with " + noFiles,
		"sim run --record ":          "mrec " + extensions,
		"sim sweep --format ":        "csv jsonl " + noFiles,
		"replay a.json --record ":    "json mrec " + extensions,
		"shot --out=":                "png gif " + extensions,
		"new ":                       folders,
		"relay ":                     noFiles,
		"completion z":               "zsh " + noFiles,
		"validate --kind ":           strings.Join(document.Kinds(), " ") + " " + noFiles,
		"schema scene ":              strings.Join(document.Kinds(), " ") + " " + noFiles,
	} {
		if got := complete(strings.Split(line, " ")...); got != want {
			t.Errorf("%q offers %q, want %q", line, got, want)
		}
	}
}

func TestEveryFlagCompletesAsItsPlaceholderSays(t *testing.T) {
	for _, c := range everyCommand(Program{}) {
		c.Flags().VisitAll(func(f *pflag.Flag) {
			placeholder, _ := pflag.UnquoteUsage(f)
			if placeholder == "" {
				return
			}
			want := cmp.Or(map[string]string{"FILE": extensions, "SCENE": extensions, "DIR": folders, "CHECKOUT": folders}[placeholder], noFiles)
			if strings.HasPrefix(f.Name, "tls-") { // PEM files go by many names
				want = anyFile
			}
			if got := complete(append(strings.Fields(c.CommandPath())[1:], "--"+f.Name, "")...); !strings.HasSuffix(got, want) {
				t.Errorf("%s --%s offers %q, want %q", c.CommandPath(), f.Name, got, want)
			}
		})
	}
}
