package scripting

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// An imported is one answer of [Options.Import]. Giving a script's answers again
// compiles it without its files.
type imported struct{ from, relative, file, source string }

// A linker gathers the modules of one script.
type linker struct {
	Options
	script *source
	byFile map[string]*source
	open   []string // the files whose imports are being followed, outermost first
}

// parseScript parses a script and all that it imports.
func parseScript(s Script, opts Options) (*source, error) {
	script, err := parseSource(s.File, "script "+s.ID, s.Source, opts.TypeScript)
	if err != nil {
		return nil, err
	}
	l := linker{Options: opts, script: script, byFile: map[string]*source{}}
	return script, l.link(script)
}

// link follows the imports of s, and checks the names that it takes from them.
func (l *linker) link(s *source) error {
	l.open = append(l.open, s.name)
	for _, r := range s.requests {
		if err := l.follow(s, r); err != nil {
			return err
		}
		for _, use := range r.uses {
			if name := use.Name.String(); !r.target.gives(name) {
				return fmt.Errorf("%s: %s does not export %q%s", s.locate(s.position(use.Idx)), r.target.name, name, spell.Suffix(name, r.target.names))
			}
		}
	}
	l.open = l.open[:len(l.open)-1]
	s.names = s.exportedNames()
	return nil
}

func (l *linker) follow(s *source, r *request) error {
	refuse := func(err error) error {
		return fmt.Errorf("%s: cannot import %q: %w", s.locate(s.position(r.at)), r.specifier, err)
	}
	if first, _, _ := strings.Cut(r.specifier, "/"); first != "." && first != ".." {
		return refuse(errors.New(`expected a path that starts with "./" or "../"; a script imports files of its project, not packages`))
	}
	if l.Import == nil {
		return refuse(errors.New("this program was compiled without Options.Import"))
	}
	file, text, err := l.Import(s.name, r.specifier)
	if err != nil {
		return refuse(err)
	}
	l.script.imports = append(l.script.imports, imported{s.name, r.specifier, file, textfile.Plain(text)})
	if r.typesOnly {
		return nil
	}
	if i := slices.Index(l.open, file); i >= 0 {
		return refuse(fmt.Errorf("the imports are circular: %s → %s; move what these files share into one that imports none of them",
			strings.Join(l.open[i:], " → "), file))
	}
	if l.byFile[file] == nil {
		l.byFile[file], err = l.module(file, text)
	}
	r.target = l.byFile[file]
	return err
}

// module reads a file that the script has not met, and lists it after its own imports.
func (l *linker) module(file, text string) (m *source, err error) {
	if strings.HasSuffix(file, ".json") {
		m, err = parseData(file, text)
	} else if m, err = parseSource(file, fmt.Sprintf("%s, import %d", l.script.tag, len(l.script.imports)), text, l.TypeScript); err == nil {
		err = l.link(m)
	}
	l.script.modules = append(l.script.modules, m)
	return m, err
}

// parseData makes a module whose default is a document, and which also exports
// the document's members.
func parseData(file, text string) (*source, error) {
	data, _, err := value.ParseDocument(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	s := &source{name: file, data: data, names: []string{"default"}}
	for key := range data.Members() {
		s.names = append(s.names, key)
	}
	slices.Sort(s.names)
	return s, nil
}

// remembering returns a Transpiler that does each file once, however many
// scripts import it.
func remembering(transpile Transpiler) Transpiler {
	if transpile == nil {
		return nil
	}
	type result struct {
		js        string
		sourceMap []byte
		err       error
	}
	results := map[[2]string]result{}
	return func(file, source string) (string, []byte, error) {
		r, ok := results[[2]string{file, source}]
		if !ok {
			r.js, r.sourceMap, r.err = transpile(file, source)
			results[[2]string{file, source}] = r
		}
		return r.js, r.sourceMap, r.err
	}
}
