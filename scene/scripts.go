package scene

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// Quiet returns the same scene, but what its scripts log goes nowhere. It is for
// worlds that repeat a run, as a twin or a seek does.
func (s *Scene) Quiet() *Scene {
	quiet := *s
	if s.scripts.program != nil {
		quiet.scripts.console, quiet.plugins = nil, s.pluginsWith(s.scripts.program, nil)
	}
	return &quiet
}

// WatchLine returns the same scene, with its scripts as [scripting.Program.WatchLine] makes them.
func (s *Scene) WatchLine(file string, line int, visit func(scripting.Visit)) (*Scene, error) {
	program, err := cmp.Or(s.scripts.program, &scripting.Program{}).WatchLine(file, line, visit)
	if err != nil {
		return nil, err
	}
	watching := *s
	watching.scripts.program, watching.plugins = program, s.pluginsWith(program, s.scripts.console)
	return &watching, nil
}

// completed adds to the options of some scripts those that the whole load has.
func (l *loader) completed(opts scripting.Options) scripting.Options {
	opts.TypeScript, opts.Limits, opts.Interpret, opts.Import = l.TypeScript, l.Limits.Scripts, l.Interpret, l.importFile
	return opts
}

// compile compiles the scripts of a scene or of types, and reports their fallbacks.
func (l *loader) compile(scripts []scripting.Script, opts scripting.Options) (*scripting.Program, error) {
	program, err := scripting.Compile(scripts, l.completed(opts))
	if err == nil && l.OnFallback != nil {
		for _, fallback := range program.Fallbacks() {
			l.OnFallback(fallback)
		}
	}
	return program, err
}

// readScripts returns the scripts of a scene or a type, which doc lists at path.
func (l *loader) readScripts(doc *source, list value.Value, path ...string) []scripting.Script {
	scripts := make([]scripting.Script, list.Len())
	ids := map[string]bool{}
	for i, entry := range list.Elements() {
		s := scripting.Script{
			ID:         entry.Get("id").Text(),
			Source:     entry.Get("code").Text(),
			Config:     entry.Get("config"),
			Checkpoint: entry.Get("checkpoint").Defined(),
		}
		if ids[s.ID] {
			doc.flag(value.Within(fmt.Errorf("another script has the id %q", s.ID), strconv.Itoa(i), "id"), path...)
		}
		ids[s.ID] = true
		if relative := entry.Get("path"); relative.Defined() {
			doc.flag(value.Within(l.readScript(&s, doc.file, relative.Text()), strconv.Itoa(i), "path"), path...)
		}
		scripts[i], l.codeTexts = s, append(l.codeTexts, s.Source)
	}
	return scripts
}

func (l *loader) readScript(s *scripting.Script, from, relative string) error {
	file, err := l.resolve(from, relative)
	if err != nil {
		return err
	}
	s.File = l.display(file)
	s.Source, err = l.code(file)
	return err
}

// code returns the text of a script or a module with LF after every line, the
// last included. Editors and git change line ends, and identity must not follow.
func (l *loader) code(file string) (string, error) {
	text, err := l.text(file)
	if err != nil {
		return "", err
	}
	text = strings.TrimRight(textfile.Plain(text), "\n") + "\n"
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], "\uFFFD") {
			return "", textfile.ErrorAt(l.display(file), text, at, fmt.Sprintf("the byte 0x%02X is not UTF-8; save the file as UTF-8", text[at]))
		}
	}
	if strings.TrimSpace(text) == "" {
		l.warn(file, "the file is empty")
	}
	return text, nil
}

// sources returns the text in which assertions look for the game's names. Call it
// once the scripts are compiled, since that reads what they import.
func (l *loader) sources(doc *source, types *registry, scripts []scripting.Script, v *vocabulary) assertion.Sources {
	code, scene := slices.Clone(l.codeTexts), doc.With(value.M("hud", value.Value{})) // it only reads names
	return assertion.Sources{Complete: !v.hasGameCode, Texts: sync.OnceValue(func() []string {
		texts := append(code, scene.String())
		if types != nil {
			texts = append(texts, types.summary().String())
		}
		for _, s := range scripts {
			if s.Config.Defined() {
				texts = append(texts, s.Config.String())
			}
		}
		return texts
	})}
}

// reloadable is a scene's scripts, which are its last plugin.
type reloadable struct {
	program *scripting.Program // nil without scripts
	console io.Writer
}

// Reload gives a running world those scripts of s that differ from its own, as
// [scripting.Program.Reload] does. Load the scene again to get s. Nothing else
// of it, such as entities or prefabs, reaches the world.
func (s *Scene) Reload(w *kernel.World) error {
	return cmp.Or(s.scripts.program, &scripting.Program{}).Reload(w)
}

// build also provides the [tooling.Rebuilder] that a recording of hot reloads needs.
func (s *Scene) build(config kernel.Config) (*kernel.World, error) {
	w, err := kernel.New(config, s.plugins...)
	if err != nil || s.scripts.program == nil {
		return w, err
	}
	kernel.Provide[tooling.Rebuilder](w, func(messages []kernel.Message) (*kernel.World, error) {
		program, err := s.scripts.program.Before(messages)
		if err != nil {
			return nil, err
		}
		return kernel.New(config, s.pluginsWith(program, s.scripts.console)...)
	})
	return w, nil
}
