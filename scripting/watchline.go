package scripting

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/value"
)

// A Visit is one time that a watched line is about to run.
type Visit struct {
	Tick   int64
	Script string
	Place  string // file:line:column

	// Variables returns those of the running function that have a value, and then the outer
	// ones that it uses, but for functions. It may be called only during the visit.
	Variables func() []Variable
}

// A Variable is a script's variable as a [Visit] found it.
type Variable struct {
	Name  string
	Outer bool   // it is declared outside the running function
	Text  string // like console.log's, but cut short if the value is large
	// Value is undefined unless the variable holds JSON data, and Text shows all of it.
	Value value.Value
}

// A lineWatch is the line that a program's worlds report.
type lineWatch struct {
	file   string // as messages name it
	script string // the one that is watched; "" for all that have the file
	line   int
	visit  func(Visit)
}

// WatchLine returns the program with a call of visit each time that a line is about to run
// in a handler. Its worlds run as the program's do: watching takes no steps and calls no
// getter. File is the name of a script's file or of one that it imports, or the end of that
// name, or a script's id. A statement must begin on the line.
func (p *Program) WatchLine(file string, line int, visit func(Visit)) (*Program, error) {
	watch, err := p.findFile(file)
	if err != nil {
		return nil, err
	}
	watch.line, watch.visit = line, visit
	watching := *p
	watching.scripts, watching.watch = slices.Clone(p.scripts), watch
	var lines []int
	for i := range p.scripts {
		s := &p.scripts[i]
		at := slices.IndexFunc(s.code.Files(), func(f *source.File) bool { return f.Name() == watch.file })
		if at < 0 || !watch.covers(s.ID) {
			continue
		}
		lines = append(lines, s.code.Files()[at].LinesThatRun()...)
		watched, err := watching.recompile(s, s.text())
		if err != nil {
			return nil, err
		}
		watching.scripts[i] = *watched
	}
	if !slices.Contains(lines, line) {
		return nil, noStatement(file, line, lines)
	}
	return &watching, nil
}

func (w *lineWatch) covers(id string) bool { return w != nil && cmp.Or(w.script, id) == id }

// addTo makes a script that has been parsed, and not yet compiled, report the line. Its text
// may come from a reload, so it is first compiled as it is, to see that it is valid.
func (w *lineWatch) addTo(id string, parse func() (*source.File, error)) (*source.File, error) {
	parsed, err := parse()
	if err != nil || !w.covers(id) {
		return parsed, err
	}
	if err := parsed.Compile(source.Features{}); err != nil {
		return nil, err
	}
	if parsed, err = parse(); err == nil {
		parsed.Watch(w.file, w.line)
	}
	return parsed, err
}

// findFile returns a watch of the file that a user means.
func (p *Program) findFile(given string) (*lineWatch, error) {
	var names, ending []string
	for _, f := range p.files() {
		names = append(names, f.Name())
	}
	slices.Sort(names)
	names = slices.Compact(names)
	slashed := func(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
	rooted := func(name string) string { return path.Clean("/" + slashed(name)) } // without any ../
	for _, name := range names {
		if slashed(name) == slashed(given) {
			return &lineWatch{file: name}, nil
		}
		if strings.HasSuffix(rooted(name), rooted(given)) || path.IsAbs(slashed(given)) && strings.HasSuffix(rooted(given), rooted(name)) {
			ending = append(ending, name)
		}
	}
	switch s := p.find(given); {
	case s != nil:
		return &lineWatch{file: s.code.Name(), script: s.ID}, nil
	case len(ending) == 1:
		return &lineWatch{file: ending[0]}, nil
	case len(ending) > 1:
		return nil, fmt.Errorf("%s may mean any of %s", given, strings.Join(ending, ", "))
	}
	switch { // suggest a name of the form that was given
	case !strings.Contains(given, "."):
		names = nil
		for _, s := range p.scripts {
			names = append(names, s.ID)
		}
	case !strings.Contains(slashed(given), "/"):
		for i, name := range names {
			names[i] = path.Base(slashed(name))
		}
	}
	return nil, fmt.Errorf("no script has the file or the id %q%s", given, spell.Suffix(given, names))
}

func noStatement(file string, line int, lines []int) error {
	if len(lines) == 0 {
		return fmt.Errorf("%s has no statements", file)
	}
	distance := func(other int) int { return max(other-line, line-other) }
	nearest := slices.MinFunc(lines, func(a, b int) int { return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(b, a)) })
	return fmt.Errorf("no statement begins at %s:%d; the nearest is on line %d", file, line, nearest)
}

// lentSteps covers whatever a probe's calls cost, until the last of them takes it back.
const lentSteps = 1 << 40

// probeGlobals returns the function [source.Probe], if s calls it.
func (v *verbs[V]) probeGlobals(s *script) []engine.Member[V] {
	if len(s.code.Sites) == 0 {
		return nil
	}
	var site *source.Site
	var steps int64
	values := map[int]V{} // by index in site.Variables
	return []engine.Member[V]{v.method(source.Probe, func(args engine.Args[V]) V {
		index := func(i int) int { return int(v.js.Number(args[i])) } //dmath:allow it is a small literal
		switch len(args) {
		case 0:
			if v.live {
				variables := func() []Variable { return v.showVariables(site, values) }
				v.program.watch.visit(Visit{v.world.Tick(), s.ID, site.Place, variables})
			}
			clear(values)
			v.Charge(v.StepsLeft() - steps)
		case 1:
			site, steps = &s.code.Sites[index(0)], v.StepsLeft()
			v.Charge(-lentSteps)
		default:
			values[index(1)] = args[2]
		}
		return v.undefined
	})}
}

func (v *verbs[V]) showVariables(site *source.Site, values map[int]V) (shown []Variable) {
	for i, variable := range site.Variables {
		held, ok := values[i]
		if !ok || variable.Outer && v.js.Peek(held, 0).Form == engine.FormFunction {
			continue
		}
		text, data := (&peek[V]{js: v.js}).show(held, 0)
		shown = append(shown, Variable{variable.Name, variable.Outer, text, data})
	}
	return shown
}
