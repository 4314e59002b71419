package scripting

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/value"
)

// A Script is source code with the settings it is loaded under.
type Script struct {
	ID     string // unique in a program; names the script's state
	File   string // for messages; ends in .ts for TypeScript; "" for inline code
	Source string
	Config value.Value // the global config; undefined means {}

	// Checkpoint promises that the script keeps all that matters in
	// molen.state and components, and nothing in variables.
	Checkpoint bool
}

// A Transpiler turns TypeScript into JavaScript, and a file that imports or
// exports into CommonJS as esbuild writes it. The source map may be nil.
type Transpiler func(file, source string) (js string, sourceMap []byte, err error)

// Options connect scripts to the rest of a scene. Any of them may be left out.
type Options struct {
	TypeScript Transpiler
	Limits     Limits

	// Import returns the file that another means by a path starting with ./ or
	// ../. A file must have one name however it is reached: that is the from of its
	// own imports, shows in messages, and ends in .ts, .js or .json.
	Import func(from, relative string) (file, source string, err error)

	// Prefab and Type return the resolved components, by name, for molen.spawn
	// and molen.spawnType. Every world of the program calls them.
	Prefab, Type func(name string) (components value.Value, err error)
}

// A Program is compiled scripts. Worlds and goroutines may share it.
type Program struct {
	scripts []compiledScript
	options Options
	prelude *goja.Program
}

type compiledScript struct {
	Script
	*source
	digest string
}

// Compile checks the scripts' syntax and prepares them to be loaded in order.
func Compile(scripts []Script, opts Options) (*Program, error) {
	prelude, err := goja.Compile(preludeName, preludeSource, true)
	if err != nil {
		return nil, err
	}
	if opts.Limits, err = opts.Limits.resolve(); err != nil {
		return nil, err
	}
	p := &Program{options: opts, prelude: prelude}
	opts.TypeScript = remembering(opts.TypeScript)
	ids := map[string]bool{}
	sources := map[[2]string]*source{} // a type's script comes again for each descendant
	for _, s := range scripts {
		if ids[s.ID] {
			return nil, fmt.Errorf("script %q: another script has this id", s.ID)
		}
		ids[s.ID] = true
		key := [2]string{s.File, s.Source}
		if sources[key] == nil {
			if sources[key], err = parseScript(s, opts); err != nil {
				return nil, fmt.Errorf("script %q: %w", s.ID, err)
			}
		}
		if !s.Config.Defined() {
			s.Config = value.Object()
		}
		p.scripts = append(p.scripts, compiledScript{s, sources[key], digestOf(s, sources[key])})
	}
	if err := p.compile(); err != nil {
		return nil, err
	}
	return p, nil
}

// compile comes after all parsing, since what one file uses decides how every
// file is rewritten.
func (p *Program) compile() error {
	var all []*source
	for _, s := range p.scripts {
		all = append(all, s.files()...)
	}
	used := featuresOf(all)
	for _, s := range p.scripts {
		for _, file := range s.files() {
			if err := file.compile(used); err != nil {
				return fmt.Errorf("script %q: %w", s.ID, err)
			}
		}
	}
	return nil
}

// files returns a script's source and those of its modules.
func (s *source) files() []*source { return append([]*source{s}, s.modules...) }
