package inspect

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// Visits keeps the variables of each time that a watched line runs in one tick.
type Visits struct {
	At         string // FILE:LINE, as the user gave it
	Tick       int64
	Skip, Most int // how many visits to pass over, and then to keep

	begun   bool              // the tick has
	lastRan kernel.Opt[int64] // before that
	count   int
	kept    []visit
}

type visit struct {
	script, place string
	variables     []scripting.Variable
}

// Begin says that the tick is about to run. A run that was rewound may have had its number before.
func (v *Visits) Begin() { v.begun = true }

// Visit takes the next time that the line runs.
func (v *Visits) Visit(now scripting.Visit) {
	if !v.begun {
		v.lastRan = kernel.Some(now.Tick)
		return
	}
	if v.count >= v.Skip && len(v.kept) < v.Most {
		v.kept = append(v.kept, visit{now.Script, now.Place, now.Variables()})
	}
	v.count++
}

// Missing returns an error if there is nothing to show.
func (v *Visits) Missing() error {
	switch {
	case len(v.kept) > 0:
		return nil
	case v.count > 0:
		return fmt.Errorf("%s runs %s in tick %d, and --skip passes over %d", v.At, times(v.count), v.Tick, v.Skip)
	case v.lastRan.Present():
		return fmt.Errorf("%s does not run in tick %d; it last ran in tick %d", v.At, v.Tick, v.lastRan.Or(0))
	}
	return fmt.Errorf("%s does not run in tick %d", v.At, v.Tick)
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}

func (v *Visits) String() string {
	var text strings.Builder
	line := func(format string, args ...any) {
		text.WriteString(document.Escape(fmt.Sprintf(format, args...)) + "\n")
	}
	line("%s runs %s in tick %d", v.At, times(v.count), v.Tick)
	for i, kept := range v.kept {
		line("%d. script %q, before %s", v.Skip+i+1, kept.script, kept.place)
		if len(kept.variables) == 0 {
			line("  no variables")
		}
		for _, variable := range kept.variables {
			if variable.Outer {
				variable.Name += " (outer)"
			}
			line("  %s = %s", variable.Name, variable.Text)
		}
	}
	if shown := v.Skip + len(v.kept); shown < v.count {
		line("…and %d more; --skip %d shows the next", v.count-shown, shown)
	}
	return text.String()
}

// JSON returns the line, the tick, how often it ran, and the visits that were kept.
func (v *Visits) JSON() value.Value {
	visits := value.ArrayOf(len(v.kept), func(i int) value.Value {
		kept := v.kept[i]
		variables := value.ArrayOf(len(kept.variables), func(i int) value.Value {
			variable := kept.variables[i]
			return value.Object(value.M("name", value.String(variable.Name)), value.M("outer", value.Bool(variable.Outer)),
				value.M("text", value.String(variable.Text)), value.M("value", variable.Value))
		})
		return value.Object(value.M("script", value.String(kept.script)), value.M("place", value.String(kept.place)), value.M("variables", variables))
	})
	return value.Object(value.M("at", value.String(v.At)), value.M("tick", value.Int(v.Tick)), value.M("count", value.Int(v.count)),
		value.M("skipped", value.Int(v.Skip)), value.M("visits", visits))
}
