package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// checkEvents keeps the log from replacing a document, a script or another output.
func (f runFlags) checkEvents(save string) error {
	switch events := filepath.Clean(f.events); {
	case f.events == "":
	case events == filepath.Clean(save) || events == filepath.Clean(f.record):
		return errors.New("--events names the same file as --save or --record")
	case !slices.Contains([]string{".jsonl", ".ndjson", ".log"}, filepath.Ext(events)) && !isMissing(events):
		return fmt.Errorf("--events would write JSON Lines over %s; give it a name such as events.jsonl", f.events)
	}
	return nil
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
