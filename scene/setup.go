package scene

import (
	"io"
	"path"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// isModule reports whether an overlay is a setup module, and not a partial scene.
func isModule(file string) bool {
	return slices.Contains([]string{".js", ".mjs", ".ts"}, path.Ext(file))
}

// setupFile returns the last module among the overlays, or else the project's, or else "".
func (l *loader) setupFile() (string, error) {
	for _, file := range slices.Backward(l.Overlays) {
		if isModule(file) {
			return file, nil
		}
	}
	if l.project == nil || !l.project.doc.Get("setup").Defined() {
		return "", nil
	}
	return l.resolve(l.project.Path(), l.project.doc.Get("setup").Text())
}

// HasSetup reports whether the project, which may be nil, or else opts names a setup module.
func (p *Project) HasSetup(opts Options) bool {
	return p != nil && p.doc.Get("setup").Defined() || slices.ContainsFunc(opts.Overlays, isModule)
}

func (l *loader) hasSetup() bool { return l.project.HasSetup(l.Options) }

// checkSetup checks a project's "setup".
func (l *loader) checkSetup(project *source) {
	if relative := project.Get("setup"); relative.Defined() {
		file, err := l.resolve(project.file, relative.Text())
		if err == nil && !isModule(file) {
			err = value.Mismatch("a file that ends in .mjs, .js or .ts", relative)
		}
		project.flag(err, "setup")
	}
}

// readSetup returns the scene's setup module, or nil. Scripts are the scene's own.
func (l *loader) readSetup(doc *source, scripts []scripting.Script) (*scripting.Setup, error) {
	file, err := l.setupFile()
	if file == "" {
		return nil, err
	}
	if err := l.missing(file); err != nil && !slices.Contains(l.Overlays, file) {
		l.input(file)
		l.project.doc.flag(err, "setup")
		return nil, l.report(l.project.doc)
	}
	code, err := l.code(file)
	if err != nil {
		return nil, err
	}
	l.codeTexts = append(l.codeTexts, code)
	inlined := value.ArrayOf(len(scripts), func(i int) value.Value {
		return doc.Get("scripts").At(i).With(value.M("path", value.Value{}), value.M("code", value.String(scripts[i].Source)))
	})
	return &scripting.Setup{File: l.display(file), Source: code, Manifest: doc.With(value.M("scripts", inlined))}, nil
}

// pluginsWith returns the scene's plugins, with those of another program of scripts.
func (s *Scene) pluginsWith(program *scripting.Program, console io.Writer) []kernel.Plugin {
	plugins, early := slices.Clone(s.plugins), program.SetupPlugin(console)
	plugins[len(plugins)-1] = program.Plugin(console)
	if at := slices.IndexFunc(plugins, func(p kernel.Plugin) bool { return p.Name == early.Name }); at >= 0 {
		plugins[at] = early
	}
	return plugins
}
