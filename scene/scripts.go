package scene

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/molen-sim/molen/internal/text/textfile"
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
