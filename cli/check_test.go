package cli_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/samples/particles"
	"github.com/molen-sim/molen/value"
)

// Only a thorough run checks each fixture to its end.
func TestEverySampleAndConformanceCasePassesCheck(t *testing.T) {
	plugins := []kernel.Plugin{particles.Plain(), particles.Windy(dmath.Sin), particles.Fixed()}
	var runs [][]string
	for _, pattern := range []string{"../testdata/conformance/*/case.replay.json", "../samples/*/*.replay.json", "../samples/*/*.scene.json"} {
		files, _ := filepath.Glob(pattern)
		if len(files) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, file := range files {
			args := []string{"check", file, "--json"}
			if strings.HasSuffix(file, ".scene.json") {
				args = append(args, "--ticks", "3")
			} else if os.Getenv("MOLEN_THOROUGH") == "" {
				text, _ := os.ReadFile(file)
				fixture, _ := value.Parse(string(text))
				args[1] = filepath.Join(filepath.Dir(file), fixture.Get("scene").Text())
				ticks := int64(12)
				if commands := fixture.Get("commands"); commands.Len() > 0 { // reach the first, or others are made up
					first, _ := commands.At(0).Get("tick").Int()
					ticks = max(ticks, first+2)
				}
				args = append(args, "--ticks", strconv.FormatInt(ticks, 10), "--commands", file)
			}
			runs = append(runs, args)
		}
	}
	for _, args := range runs {
		t.Run(strings.TrimPrefix(filepath.ToSlash(args[1]), "../"), func(t *testing.T) {
			t.Parallel()
			var stdout, stderr strings.Builder
			code := cli.Program{Plugins: plugins}.Run(t.Context(), args, &stdout, &stderr)
			report, _ := value.Parse(stdout.String())
			verdict := report.Get("verdict").Text()
			told := verdict == "no-checkpoint" && code == 1 && !strings.Contains(args[1], "samples")
			if !told && (verdict != "match" || code != 0) {
				t.Errorf("exit %d\n%s%s", code, &stdout, &stderr)
			}
		})
	}
}
