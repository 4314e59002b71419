package scene

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// Quiet returns the same scene, but what its scripts log goes nowhere. It is for
// worlds that repeat a run, as a twin or a seek does.
func (s *Scene) Quiet() *Scene {
	quiet := *s
	if s.scripts.program != nil {
		quiet.scripts.console, quiet.plugins = nil, slices.Clone(s.plugins)
		quiet.plugins[len(s.plugins)-1] = s.scripts.program.Plugin(nil)
	}
	return &quiet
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
		scripts[i] = s
	}
	return scripts
}

func (l *loader) readScript(s *scripting.Script, from, relative string) error {
	file, err := l.resolve(from, relative)
	if err != nil {
		return err
	}
	text, err := l.text(file)
	// A function's toString shows its line ends, which git may have changed.
	s.File, s.Source = l.display(file), strings.ReplaceAll(text, "\r\n", "\n")
	return err
}
