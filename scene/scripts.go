package scene

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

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
