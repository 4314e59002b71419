package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// A Transpiler turns TypeScript, or a file that imports or exports, into plain JavaScript.
type Transpiler = func(file, text string) (js string, sourceMap []byte, err error)

// Options are the fields of scripting.Options that parsing needs. Either may be nil.
type Options struct {
	TypeScript Transpiler
	Import     func(from, relative string) (file, text string, err error)
	// Package returns a module that is imported by name. If it is given, the script is molen's own too.
	Package func(specifier string) (text string, err error)
}

// An Import is one call of [Options].Import, with its result. Giving the same results
// again parses a script without its files.
type Import struct{ From, Relative, File, Text string }

// A linker gathers the modules of one script.
type linker struct {
	Options
	script *File
	byFile map[string]*File
	open   []string // the files whose imports are being followed, outermost first
}

// Parse parses a script and all that it imports. The name is "" for inline code.
func Parse(id, name, text string, opts Options) (*File, error) {
	script, err := parseFile(name, "script "+id, text, opts.TypeScript)
	if err != nil {
		return nil, err
	}
	script.BuiltIn = opts.Package != nil
	l := linker{Options: opts, script: script, byFile: map[string]*File{}}
	return script, l.link(script)
}

// link follows the imports of s, and checks the names that it takes from them.
func (l *linker) link(s *File) error {
	l.open = append(l.open, s.name)
	for _, r := range s.requests {
		if err := l.follow(s, r); err != nil {
			return err
		}
		for _, use := range r.uses {
			if name := use.Name.String(); r.target.BuiltIn && !r.target.gives(name) {
				return fmt.Errorf("%s: molen does not support %q from %s%s", s.Place(use.Idx), name, r.specifier, spell.Suffix(name, r.target.names))
			} else if !r.target.gives(name) {
				return fmt.Errorf("%s: %s does not export %q%s", s.Place(use.Idx), r.target.name, name, spell.Suffix(name, r.target.names))
			}
		}
	}
	l.open = l.open[:len(l.open)-1]
	s.names = s.exportedNames()
	return nil
}

func (l *linker) follow(s *File, r *request) error {
	refuse := func(err error) error {
		return fmt.Errorf("%s: cannot import %q: %w", s.Place(r.at), r.specifier, err)
	}
	if first, _, _ := strings.Cut(r.specifier, "/"); first != "." && first != ".." {
		if l.Package != nil {
			return l.followPackage(r, refuse)
		}
		return refuse(errors.New(`expected a path that starts with "./" or "../"; a script imports files of its project, not packages`))
	}
	if l.Import == nil {
		return refuse(errors.New("this program was compiled without Options.Import"))
	}
	file, text, err := l.Import(s.name, r.specifier)
	if err != nil {
		return refuse(err)
	}
	l.script.Imports = append(l.script.Imports, Import{s.name, r.specifier, file, textfile.Plain(text)})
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

// followPackage lets an import of types name any package.
func (l *linker) followPackage(r *request, refuse func(error) error) error {
	if r.target = l.byFile[r.specifier]; r.typesOnly {
		r.target = nil
	}
	if r.typesOnly || r.target != nil {
		return nil
	}
	text, err := l.Package(r.specifier)
	if err != nil {
		return refuse(err)
	}
	if r.target, err = parseFile(r.specifier+".js", r.specifier, text, l.TypeScript); err != nil {
		return err
	}
	r.target.BuiltIn, l.byFile[r.specifier] = true, r.target
	err = l.link(r.target)
	l.script.Modules = append(l.script.Modules, r.target)
	return err
}

// module reads a file that the script has not met, and lists it after its own imports.
func (l *linker) module(file, text string) (m *File, err error) {
	if strings.HasSuffix(file, ".json") {
		m, err = parseData(file, text)
	} else if m, err = parseFile(file, fmt.Sprintf("%s, import %d", l.script.Tag, len(l.script.Imports)), text, l.TypeScript); err == nil {
		err = l.link(m)
	}
	l.script.Modules = append(l.script.Modules, m)
	return m, err
}

// parseData makes a module whose default is a document, and which also exports
// the document's members.
func parseData(file, text string) (*File, error) {
	data, _, err := value.ParseDocument(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	s := &File{name: file, Data: data, names: []string{"default"}}
	for key := range data.Members() {
		s.names = append(s.names, key)
	}
	slices.Sort(s.names)
	return s, nil
}

// Memoize returns a Transpiler that does each file once, however many
// scripts import it.
func Memoize(transpile Transpiler) Transpiler {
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
