package scene

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

const typeStrippingNote = "a pack has .ts scripts, which molen hashes with their types and Molen JS after type stripping; " +
	"if the file came from Molen JS, that alone may be the cause"

// readPackTypes returns the type documents of the packs, and sets the content identity.
// That is of their types as resolved among themselves, before the project shadows any.
func (l *loader) readPackTypes() (docs []*source, err error) {
	library := &registry{types: map[string]*entityType{}}
	domain := keyframe.Domain{AllowDrift: l.AllowContentDrift}
	var definitions []value.Member
	var last *pack.Pack
	for _, f := range l.packs.set.Role("types") {
		m := l.packs.mounts[slices.IndexFunc(l.packs.mounts, func(m packMount) bool { return m.Pack == f.Pack })]
		doc, err := l.read("types", m.root+"/"+f.Path)
		if err != nil {
			return nil, err
		}
		if f.Pack != last {
			last, domain.Packs = f.Pack, append(domain.Packs, f.Pack.String())
		}
		docs = append(docs, doc)
		for id, definition := range doc.Get("types").Members() {
			if first := library.types[id]; first != nil {
				doc.flag(fmt.Errorf("%s also defines this type; packs may not repeat one", l.display(first.doc.file)), "types", id)
				continue
			}
			t := &entityType{doc: doc, components: value.Merge(value.Object(), definition.Get("components"))}
			for i, entry := range definition.Get("scripts").Elements() {
				s, err := hashedScript(f, entry)
				doc.flag(err, "types", id, "scripts", strconv.Itoa(i), "path")
				t.scripts = append(t.scripts, s)
				if path.Ext(entry.Get("path").Text()) == ".ts" {
					domain.Note = typeStrippingNote
				}
			}
			library.ids, library.types[id], definitions = append(library.ids, id), t, append(definitions, value.M(id, definition))
		}
	}
	library.inherit(value.Object(definitions...))
	for _, doc := range docs {
		if err := l.report(doc); err != nil {
			return nil, err
		}
	}
	if len(docs) > 0 {
		l.contentDigest = library.hash(textfile.Plain)
		domain.Hash = library.hash(func(code string) string { return code })
		domain.Aliases = []string{l.contentDigest, library.hash(withCRLF)}
		l.content = keyframe.Content{"types": domain}
	}
	return docs, nil
}

func withCRLF(code string) string { return strings.ReplaceAll(textfile.Plain(code), "\n", "\r\n") }

// hashedScript keeps a JavaScript file's line ends, as Molen JS's hash does. With
// TypeScript the hashes differ anyway, so that is hashed the same on every checkout.
func hashedScript(doc pack.File, entry value.Value) (scripting.Script, error) {
	s := scripting.Script{ID: entry.Get("id").Text(), Source: entry.Get("code").Text(), Config: entry.Get("config"), Checkpoint: entry.Get("checkpoint").Defined()}
	if !entry.Get("path").Defined() {
		return s, nil
	}
	file, err := doc.Open(entry.Get("path").Text())
	if err != nil {
		return s, err
	}
	s.File = file.Path
	s.Source, err = textfile.Decode(file.Data)
	if path.Ext(s.File) == ".ts" {
		s.Source = textfile.Plain(s.Source)
	}
	return s, err
}

// hash returns Molen's library hash, with the line ends that a function gives to each file of code.
func (r *registry) hash(lineEnds func(code string) string) string {
	types := make([]value.Member, len(r.ids))
	for i, id := range r.ids {
		t := r.types[id]
		scripts := value.ArrayOf(len(t.scripts), func(j int) value.Value {
			s := t.scripts[j]
			if s.File != "" {
				s.Source = lineEnds(s.Source)
			}
			script := value.Object(value.M("id", value.String(s.ID)), value.M("code", value.String(s.Source)), value.M("config", value.Merge(value.Object(), s.Config)))
			if s.Checkpoint {
				script = script.With(value.M("checkpoint", value.String("state")))
			}
			return script
		})
		types[i] = value.M(id, value.Object(value.M("components", t.components), value.M("scripts", scripts)))
	}
	return value.Digest(value.Object(types...))
}
