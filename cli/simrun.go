package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/profile"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// addRunFlags is for sim run and sim watch, which take the same run.
func (s *session) addRunFlags(c *cobra.Command, f *runFlags) {
	takes(c, 0, 1, sceneExtensions...)
	ticksFlag(c, &f.ticks, "")
	needs(c, "ticks")
	startFlags(c, f)
	assertFlag(c, &f.assert)
	s.sceneFlags(c)
	s.setupFlag(c)
}

func (s *session) simRun() *cobra.Command {
	var flags runFlags
	var hash, asJSON, profiled bool
	var save string
	c := &cobra.Command{
		Use:   "run [SCENE] --ticks N",
		Short: "Run a scene for some ticks",
		Long: "Runs as fast as it can, and prints the tick and the number of events. It can check assertions,\n" +
			"save a keyframe to go on from, and keep a recording.",
		Example: `  molen sim run scene.json --ticks 150 --hash
  molen sim run scene.json --ticks 150 --commands win.replay.json --record run.mrec
  molen sim run scene.json --ticks 100 --save save.json
  molen sim run scene.json --ticks 50 --from save.json --profile`,
		RunE: work(func(ctx context.Context, args []string) error {
			if flags.trace && flags.record == "" {
				return misuse{errors.New("--trace goes with --record FILE")}
			}
			if save != "" && filepath.Clean(save) == filepath.Clean(flags.record) {
				return misuse{errors.New("--save and --record name the same file")}
			}
			if err := flags.checkEvents(save); err != nil {
				return misuse{err}
			}
			if atomicfile.Occupied(save) && !isKeyframe(save) {
				return fmt.Errorf("--save would write over %s, which is not a keyframe; give it a name such as save.json", save)
			}
			g, err := s.gameFor(args)
			if err != nil {
				return err
			}
			if profiled {
				p := profile.New()
				flags.onStart = p.Watch
				defer p.Print(s.stderr)
			}
			run, results, err := s.runHeadless(ctx, g, flags)
			if err == nil && save != "" {
				err = s.saveKeyframe(save, run.World)
			}
			if err != nil {
				return err
			}
			if asJSON {
				err = s.printJSON(runJSON(run, results))
			} else {
				_, err = fmt.Fprint(s.stdout, describeRun(g, run, results, hash))
			}
			if err == nil && assertion.Failed(results) > 0 {
				return errReported
			}
			return err
		}),
	}
	s.addRunFlags(c, &flags)
	hashFlag(c, &hash)
	jsonFlag(c, &asJSON)
	fileFlag(c, &save, "save", "write a keyframe to `FILE` after the last tick", "json")
	fileFlag(c, &flags.record, "record", "write a recording to `FILE` as the run goes", "mrec")
	fileFlag(c, &flags.events, "events", "write every event to `FILE`, as JSON Lines", "jsonl", "ndjson", "log")
	traceFlag(c, &flags.trace)
	c.Flags().BoolVar(&profiled, "profile", false, "print time and allocations by system and by script, to standard error")
	return c
}

func isKeyframe(file string) bool {
	text, _ := readText(file)
	doc, _ := value.Parse(text)
	return document.KindOf(doc) == "keyframe"
}

func (s *session) saveKeyframe(file string, w *kernel.World) error {
	k, err := keyframe.Take(w)
	if err != nil {
		return err
	}
	if k.NeedsReplay() {
		s.warn(file + ` can be compared but not loaded: a script does not declare "checkpoint": "state", so its run can only be replayed from tick 0`)
	}
	return atomicfile.Write(file, k.Bytes())
}

func describeRun(g game, run *replay.Run, results []assertion.Result, hash bool) string {
	var b strings.Builder
	fmt.Fprintln(&b, "tick:", run.World.Tick())
	if hash {
		fmt.Fprintln(&b, "hash:", run.World.Hash())
		content := keyframe.ContentOf(run.World)
		for _, name := range slices.Sorted(maps.Keys(content)) {
			line := "content: " + name + " " + content[name].Hash
			if packs := content[name].Packs; len(packs) > 0 {
				line += " (" + strings.Join(packs, ", ") + ")"
			}
			fmt.Fprintln(&b, document.Escape(line))
		}
	}
	fmt.Fprintln(&b, "events:", run.Events)
	if g.scene != nil && g.scene.PhysicsEngine() != "none" {
		fmt.Fprintf(&b, "physics: %s (cross-platform deterministic)\n", g.scene.PhysicsEngine())
	}
	if results != nil {
		b.WriteString(assertion.Format(results))
	}
	return b.String()
}

func runJSON(run *replay.Run, results []assertion.Result) value.Value {
	return value.Object(
		value.M("passed", value.Bool(assertion.Failed(results) == 0)),
		value.M("tick", value.Int(run.World.Tick())),
		value.M("hash", value.String(run.World.Hash())),
		value.M("events", value.Int(run.Events)),
		value.M("assertions", value.ArrayOf(len(results), func(i int) value.Value {
			r := results[i]
			return value.Object(value.M("passed", value.Bool(r.Passed)), value.M("op", value.String(r.Op)),
				value.M("target", value.String(r.Target)), value.M("message", value.String(r.Message)))
		})),
	)
}
