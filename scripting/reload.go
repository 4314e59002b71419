package scripting

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/value"
)

// Reload gives a running world each script of p that differs from its own, in
// its source, its imports or its config. The new source is evaluated; then the
// script's old handlers go, and the new ones come after all others. Its state
// stays, and its variables start afresh. If it fails to load, the old one runs on and the world's state is as it
// was, and the other scripts are still tried.
//
// Each reload is a [kernel.Message] of the old and the new text, so recordings
// repeat it. Scripts cannot be added or removed, nor change their Checkpoint.
func (p *Program) Reload(w *kernel.World) error {
	if err := w.Fault(); err != nil {
		return fmt.Errorf("restore the world before reloading its scripts: %w", err)
	}
	var running []*script
	if h, ok := kernel.Lookup[*host](w); ok {
		running = slices.Clone(h.scripts)
	}
	for _, s := range running {
		if p.find(s.ID) == nil {
			return fmt.Errorf("script %q was removed, which needs a new world", s.ID)
		}
	}
	var messages []kernel.Message
	for i := range p.scripts {
		next := &p.scripts[i]
		switch at := indexOf(running, next.ID); {
		case at < 0:
			return fmt.Errorf("script %q was added, which needs a new world", next.ID)
		case running[at].Checkpoint != next.Checkpoint:
			return fmt.Errorf("script %q changed its checkpoint, which needs a new world", next.ID)
		case next.isSetup && running[at].digest != next.digest:
			return errors.New("the setup module changed, which needs a new world")
		case portOf(w, next.ID) != nil:
			if running[at].Config.String() != next.Config.String() {
				return fmt.Errorf("script %q is in Go and its config changed, which needs a new world", next.ID)
			}
		case running[at].digest != next.digest:
			messages = append(messages, kernel.Message{Plugin: "scripts", Data: value.Object(
				value.M("id", value.String(next.ID)), value.M("old", running[at].text()), value.M("new", next.text()))})
		}
	}
	var failures []error
	for _, m := range messages {
		failures = append(failures, w.Send(m))
	}
	return errors.Join(failures...)
}

// Before returns the program as it was before the reloads among messages. A
// recording starts from that, whatever has become of the files.
func (p *Program) Before(messages []kernel.Message) (*Program, error) {
	texts := map[string]value.Value{}
	for _, m := range slices.Backward(messages) {
		if m.Plugin == "scripts" {
			texts[m.Data.Get("id").Text()] = m.Data.Get("old")
		}
	}
	before := *p
	before.scripts = slices.Clone(p.scripts)
	for i, s := range p.scripts {
		if text := texts[s.ID]; text.Defined() {
			old, err := p.recompile(&s, text)
			if err != nil {
				return nil, err
			}
			before.scripts[i] = *old
		}
	}
	return &before, nil
}

func indexOf(scripts []*script, id string) int {
	return slices.IndexFunc(scripts, func(s *script) bool { return s.ID == id })
}

// text returns all that compiling s again takes.
func (s *compiledScript) text() value.Value {
	imports := make([]value.Value, len(s.code.Imports))
	for i, m := range s.code.Imports {
		imports[i] = value.Object(value.M("from", value.String(m.From)), value.M("path", value.String(m.Relative)),
			value.M("file", value.String(m.File)), value.M("source", value.String(m.Text)))
	}
	return value.Object(value.M("file", value.String(s.File)), value.M("source", value.String(s.Source)),
		value.M("config", s.Config), value.M("imports", value.Array(imports...)))
}

// recompile makes another version of s, to run beside the program's scripts. It
// reads no file.
func (p *Program) recompile(s *compiledScript, text value.Value) (*compiledScript, error) {
	if text.Get("source").Kind() != value.KindString {
		return nil, fmt.Errorf("script %q: the reload holds no source", s.ID)
	}
	opts := source.Options{TypeScript: p.options.TypeScript}
	opts.Import = func(from, relative string) (string, string, error) {
		for _, m := range text.Get("imports").Elements() {
			if m.Get("from").Text() == from && m.Get("path").Text() == relative {
				return m.Get("file").Text(), m.Get("source").Text(), nil
			}
		}
		return "", "", errors.New("the reload does not hold this file")
	}
	version := s.Script
	version.File, version.Source, version.Config = text.Get("file").Text(), text.Get("source").Text(), text.Get("config")
	parsed, err := p.watch.addTo(s.ID, func() (*source.File, error) { return parse(version, opts) })
	if err != nil {
		return nil, fmt.Errorf("script %q: %w", s.ID, err)
	}
	if err := parsed.Compile(source.FeaturesOf(append(parsed.Files(), p.files()...))); err != nil {
		return nil, fmt.Errorf("script %q: %w", s.ID, err)
	}
	return new(newCompiledScript(version, parsed)), nil
}

func receive(w *kernel.World, data value.Value) error {
	h, _ := kernel.Lookup[*host](w)
	at := indexOf(h.scripts, data.Get("id").Text())
	if at < 0 || h.scripts[at].isSetup {
		return fmt.Errorf("this world has no script %q to reload", data.Get("id").Text())
	}
	if h.running != nil {
		return errors.New("a script cannot be reloaded while one is running")
	}
	old := h.scripts[at]
	if portOf(w, old.ID) != nil {
		return fmt.Errorf("script %q is in Go, and cannot be reloaded", old.ID)
	}
	compiled, err := h.program.recompile(old.compiledScript, data.Get("new"))
	if err != nil {
		return err
	}
	next := &script{compiledScript: compiled, state: old.state}
	if err := h.loadReplacement(next); err != nil {
		return err
	}
	h.dropHandlers(old)
	h.scripts[at] = next
	next.identify(w)
	return h.goLive()
}

// loadReplacement evaluates s in a running world, and leaves its handlers waiting. It
// undoes what the top level wrote: that was set-up, and the game is past it.
func (h *host) loadReplacement(s *script) (err error) {
	var before kernel.Snapshot
	h.reloading = true // a variable that cannot be copied is no reason to refuse
	err = h.world.Snapshot(&before)
	h.reloading = false
	if err != nil {
		return err
	}
	loaded := false
	defer func() { // also if a verb panics
		if err = errors.Join(err, h.world.Restore(&before)); err != nil || !loaded {
			h.live, h.waiting = true, nil
		}
	}()
	h.beginTick()
	h.live = false
	err = h.loadScript(s)
	loaded = true
	return err
}
