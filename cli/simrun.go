package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/profile"
	"github.com/molen-sim/molen/gameplay/ambient"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A simRunner is sim run: a simulation, and the files that it writes.
type simRunner struct {
	simulation
	save, record, events string
	trace, json, profile bool
}

func simRunCommand(s *session) *cobra.Command {
	r := &simRunner{simulation: simulation{session: s}}
	c := &cobra.Command{
		Use:   "run [SCENE] --ticks N",
		Short: "Run a scene for some ticks",
		Long: "Runs as fast as it can, and prints the tick and the number of events. It can check assertions,\n" +
			"save a keyframe to go on from, and keep a recording.",
		Example: `  molen sim run scene.json --ticks 150 --hash
  molen sim run scene.json --ticks 150 --commands win.replay.json --record run.mrec
  molen sim run scene.json --ticks 100 --save save.json
  molen sim run scene.json --ticks 50 --from save.json --profile`,
		RunE: work(r.runOnce),
	}
	r.addFlags(c)
	r.addOfflineFlags(c)
	jsonFlag(c, &r.json)
	fileFlag(c, &r.save, "save", "write a keyframe to `FILE` after the last tick", "json")
	fileFlag(c, &r.record, "record", "write a recording to `FILE`; it grows as the run goes", "mrec")
	fileFlag(c, &r.events, "events", "write every event to `FILE`, as JSON Lines", "jsonl", "ndjson", "log")
	traceFlag(c, &r.trace)
	c.Flags().BoolVar(&r.profile, "profile", false, "print time and allocations by system, script and handler, to standard error")
	return c
}

func (r *simRunner) runOnce(ctx context.Context, args []string) error {
	if err := r.checkOutputs(); err != nil {
		return err
	}
	if r.profile {
		printNotes := r.noteFallbacks()
		defer printNotes()
	}
	result, err := r.run(ctx, optional(args), r.observe)
	var hash string
	if err == nil && (r.hash || r.json) {
		hash = result.World.Hash()
	}
	if err == nil {
		err = result.World.Fault() // a provider may have failed in the last hash or checksum
	}
	if err == nil && r.save != "" {
		err = r.saveKeyframe(result.World)
	}
	if err != nil {
		return err
	}
	if r.hash && ambient.Summary(result.World) != "" { // no warning, since a scene can do nothing about it
		r.say("note: ambient life moves by Molen JS's rules, but its hashes are not Molen JS's")
	}
	if r.json {
		err = r.printJSON(result.json(hash))
	} else {
		_, err = fmt.Fprint(r.stdout, result.text(hash))
	}
	if err == nil && assertion.Failed(result.assertions) > 0 {
		return errReported
	}
	return err
}

// checkOutputs keeps an output from replacing a document, a script or another output.
func (r *simRunner) checkOutputs() error {
	switch {
	case r.trace && r.record == "":
		return misusef("--trace goes with --record FILE")
	case disk.Same(r.save, r.record):
		return misusef("--save and --record name the same file")
	case disk.Same(r.events, r.save) || disk.Same(r.events, r.record):
		return misusef("--events names the same file as --save or --record")
	case !open.IsMissing(r.events) && !slices.Contains([]string{".jsonl", ".ndjson", ".log"}, strings.ToLower(filepath.Ext(r.events))):
		return misusef("--events would write JSON Lines over %s; give it a name such as events.jsonl", r.events)
	case atomicfile.Occupied(r.save) && !open.IsKeyframe(r.save):
		return fmt.Errorf("--save would write over %s, which is not a keyframe; give it a name such as save.json", r.save)
	case atomicfile.Occupied(r.record) && !open.IsRecording(r.record):
		return fmt.Errorf("--record would write over %s, which is not a recording; give it a name such as run%s", r.record, open.RecordingExtension)
	}
	return cmp.Or(open.CheckName("--save", r.save, open.Keyframe), open.CheckName("--record", r.record, open.Recording))
}

// observe profiles, records and logs a run, as far as the flags ask. A recording goes
// straight into its file, so that a run that is killed leaves what it had.
func (r *simRunner) observe(g open.Game, w *kernel.World, steps func() error) error {
	if r.profile {
		p := profile.New()
		defer p.Print(r.stderr)
		if err := p.Watch(w); err != nil {
			return err
		}
	}
	if r.record == "" {
		return logEvents(r.events, w, steps)
	}
	out, finish, err := atomicfile.Live(r.record)
	if err != nil {
		return err
	}
	recorder, err := replay.NewRecorder(out, w, replay.RecordOptions{Trace: r.trace, FromKeyframe: r.opener.From != "", Notes: g.Notes})
	if err != nil {
		return finish(err)
	}
	err = logEvents(r.events, w, steps)
	return errors.Join(err, finish(recorder.Close()))
}

// logEvents writes to a file, as JSON Lines, what w emits while run runs. The
// file is kept if run fails, since it shows what led there.
func logEvents(file string, w *kernel.World, run func() error) error {
	if file == "" {
		return run()
	}
	var ran error
	err := atomicfile.Stream(file, func(draft *atomicfile.Draft) error {
		out := bufio.NewWriter(draft) // keeps its first error for Flush
		var unreadable error
		w.On("*", func(e *kernel.Event) error {
			if w.Rehearsing() {
				return nil
			}
			payload, err := e.JSON()
			unreadable = cmp.Or(unreadable, err) // not a fault, which the run would lack without the flag
			line := value.Object(value.M("tick", value.Int(w.Tick())), value.M("type", value.String(e.Type)), value.M("payload", payload))
			_, _ = out.Write(append(line.AppendJSON(out.AvailableBuffer()), '\n'))
			return nil
		})
		ran = run()
		return atomicfile.CannotWrite(file, cmp.Or(unreadable, out.Flush()))
	})
	return errors.Join(ran, err)
}

func (r *simRunner) saveKeyframe(w *kernel.World) error {
	k, err := keyframe.Take(w)
	if err != nil {
		return err
	}
	if k.NeedsReplay() {
		r.warn(r.save + ` can be compared but not loaded: a script does not declare "checkpoint": "state", so its run can only be replayed from tick 0`)
	}
	return atomicfile.WriteFrom(r.save, k)
}

// text leaves out a hash that is "".
func (r *simResult) text(hash string) string {
	var b strings.Builder
	fmt.Fprintln(&b, "tick:", r.World.Tick())
	if hash != "" {
		fmt.Fprintln(&b, "hash:", hash)
		content := keyframe.ContentOf(r.World)
		for _, name := range slices.Sorted(maps.Keys(content)) {
			line := "content: " + name + " " + content[name].Hash
			if packs := content[name].Packs; len(packs) > 0 {
				line += " (" + strings.Join(packs, ", ") + ")"
			}
			fmt.Fprintln(&b, document.Escape(line))
		}
	}
	fmt.Fprintln(&b, "events:", r.Events)
	if line := ambient.Summary(r.World); line != "" {
		fmt.Fprintln(&b, "ambient:", line)
	}
	if loaded := r.game.Scene; loaded != nil && loaded.PhysicsEngine() != "none" {
		fmt.Fprintf(&b, "physics: %s (cross-platform deterministic)\n", loaded.PhysicsEngine())
	}
	if r.assertions != nil {
		b.WriteString(assertion.Format(r.assertions))
	}
	return b.String()
}

func (r *simResult) json(hash string) value.Value {
	return value.Object(
		value.M("passed", value.Bool(assertion.Failed(r.assertions) == 0)),
		value.M("tick", value.Int(r.World.Tick())),
		value.M("hash", value.String(hash)),
		value.M("events", value.Int(r.Events)),
		value.M("assertions", value.ArrayOf(len(r.assertions), func(i int) value.Value { return r.assertions[i].JSON() })),
	)
}
