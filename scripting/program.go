package scripting

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/molen-sim/molen/scripting/internal/compiled"
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/value"
)

// A Script is source code with the settings it is loaded under.
type Script struct {
	ID     string // unique in a program; names the script's state
	File   string // for messages; ends in .ts for TypeScript; "" for inline code
	Source string
	Config value.Value // the global config; undefined means {}

	// Checkpoint puts the script's variables in saves and snapshots. A world
	// can be rolled back, or loaded past tick 0, only if all its scripts have it.
	Checkpoint bool

	isSetup bool // it stands for [Options].Setup
}

// A Transpiler turns TypeScript into JavaScript, and a file that imports or
// exports into CommonJS as esbuild writes it. The source map may be nil.
type Transpiler func(file, source string) (js string, sourceMap []byte, err error)

// Options connect scripts to the rest of a scene. Any of them may be left out.
type Options struct {
	TypeScript Transpiler
	Limits     Limits
	Setup      *Setup // nil for no setup module

	// Interpret runs every script on goja, the reference, and compiles none. Results are the
	// same, except that a script may run out of steps sooner.
	Interpret bool

	// Import returns the file that another means by a path starting with ./ or
	// ../. A file must have one name however it is reached: that is the from of its
	// own imports, shows in messages, and ends in .ts, .js or .json.
	Import func(from, relative string) (file, source string, err error)

	// Prefab and Type return the resolved components, by name, for molen.spawn
	// and molen.spawnType. Every world of the program calls them.
	Prefab, Type func(name string) (components value.Value, err error)
}

// Limits bound a runaway script. They count work, never time, so it fails at
// the same place everywhere. Zero means the default.
type Limits struct {
	Steps        int // loop turns, calls and the work of built-ins, in one tick or in loading: 20,000,000
	CallDepth    int // calls inside calls: 5,000
	Nesting      int // built-ins inside built-ins, and levels of JSON, proxies or prototypes: 512
	StringLength int // in UTF-16 units: 16,777,216
	ArrayLength  int // also the bytes of a buffer, and the parts of a verb's argument: 4,194,304
	BigIntBits   int // 65,536
	Memory       int // bytes that a world's scripts hold, at 64 an object, 16 a value and 1 a byte of text: 268,435,456
}

// resolve fills in the defaults. The ceilings keep Go's stack and int from
// overflowing on a 32-bit machine.
func (l Limits) resolve() (Limits, error) {
	for _, limit := range []struct {
		name              string
		value             *int
		standard, ceiling int
	}{
		{"Steps", &l.Steps, 20_000_000, 2_000_000_000},
		{"CallDepth", &l.CallDepth, 5_000, 20_000},
		{"Nesting", &l.Nesting, 512, 4_096},
		{"StringLength", &l.StringLength, 1 << 24, 1 << 27},
		{"ArrayLength", &l.ArrayLength, 1 << 22, 1 << 26},
		{"BigIntBits", &l.BigIntBits, 1 << 16, 1 << 24},
		{"Memory", &l.Memory, 1 << 28, 2_000_000_000},
	} {
		if *limit.value < 0 || *limit.value > limit.ceiling {
			return l, fmt.Errorf("script limit %s: expected 1 to %d, or 0 for the default, got %d", limit.name, limit.ceiling, *limit.value)
		}
		*limit.value = cmp.Or(*limit.value, limit.standard)
	}
	return l, nil
}

// A Program is compiled scripts. Worlds and goroutines may share it.
type Program struct {
	scripts []compiledScript
	options Options
	watch   *lineWatch // nil unless it comes from WatchLine
}

type compiledScript struct {
	Script
	code   *source.File
	digest string
	// lacking returns what keeps it from being compiled, or nil.
	lacking func() *compiled.Unsupported
}

func newCompiledScript(s Script, code *source.File) compiledScript {
	return compiledScript{s, code, digestOf(s, code), sync.OnceValue(func() *compiled.Unsupported { return compiled.Check(code) })}
}

// Compile checks the scripts' syntax and prepares them to be loaded in order.
func Compile(scripts []Script, opts Options) (*Program, error) {
	var err error
	if opts.Limits, err = opts.Limits.resolve(); err != nil {
		return nil, err
	}
	p := &Program{options: opts}
	parsing := source.Options{TypeScript: source.Memoize(opts.TypeScript), Import: opts.Import}
	ids := map[string]bool{}
	sources := map[[3]string]*source.File{} // a type's script comes again for each descendant
	if m := opts.Setup; m != nil {
		scripts = append([]Script{{ID: setupID, File: m.File, Source: m.Source, Checkpoint: true, isSetup: true}}, scripts...)
	}
	for _, s := range scripts {
		if ids[s.ID] {
			return nil, fmt.Errorf("script %q: another script has this id", s.ID)
		}
		ids[s.ID] = true
		key := [3]string{s.File, s.Source, strconv.FormatBool(s.isSetup)}
		if sources[key] == nil {
			if sources[key], err = parse(s, parsing); err != nil {
				return nil, fmt.Errorf("script %q: %w", s.ID, err)
			}
		}
		if !s.Config.Defined() {
			s.Config = value.Object()
		}
		p.scripts = append(p.scripts, newCompiledScript(s, sources[key]))
	}
	used := source.FeaturesOf(p.files())
	for _, s := range p.scripts {
		if err := s.code.Compile(used); err != nil {
			return nil, fmt.Errorf("script %q: %w", s.ID, err)
		}
	}
	return p, nil
}

// files returns every script's file, and those of its modules.
func (p *Program) files() (all []*source.File) {
	for _, s := range p.scripts {
		all = append(all, s.code.Files()...)
	}
	return all
}

func (p *Program) find(id string) *compiledScript {
	if i := slices.IndexFunc(p.scripts, func(s compiledScript) bool { return s.ID == id }); i >= 0 {
		return &p.scripts[i]
	}
	return nil
}
