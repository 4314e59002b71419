package scene

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// A registry holds a project's entity types. Without a project it is nil.
type registry struct {
	ids     []string // in the order of their documents
	types   map[string]*entityType
	weights weights
}

// An entityType has what it inherits, once the registry is read.
type entityType struct {
	doc        *source
	components value.Value
	scripts    []scripting.Script
}

// errNoProject is not an issue of the scene, which is valid with the project
// that it was written for.
var errNoProject = errors.New("types come from a project, and no project.json was found in the scene's folder or above it")

// components returns the resolved components of a type.
func (r *registry) components(id string) (value.Value, error) {
	if r == nil {
		return value.Value{}, fmt.Errorf("unknown type %q: %w", id, errNoProject)
	}
	if t := r.types[id]; t != nil {
		return t.components, nil
	}
	return value.Value{}, unknown("type", id, r.ids)
}

func (r *registry) weighed() weights {
	if r == nil {
		return nil
	}
	return r.weights
}

// scripts returns every script of every type, as it is loaded.
func (r *registry) scripts() (all []scripting.Script) {
	if r == nil {
		return nil
	}
	for _, id := range r.ids {
		for _, s := range r.types[id].scripts {
			s.ID, s.Config = "type:"+id+":"+s.ID, s.Config.With(value.M("type", value.String(id)))
			all = append(all, s)
		}
	}
	return all
}

// readTypes reads the type documents of the project, and adds any further ones
// that it does not list, and then those of its packs.
func (l *loader) readTypes(v *vocabulary, further []*source) (*registry, error) {
	r := &registry{types: map[string]*entityType{}}
	project := l.project.doc
	docs := []*source{project}
	var definitions []value.Member
	for i, relative := range project.Get("types").Elements() {
		file, err := l.resolve(project.file, relative.Text())
		project.flag(err, "types", strconv.Itoa(i))
		if err != nil {
			continue
		}
		doc, err := l.read("types", file)
		if err != nil {
			return nil, err
		}
		docs, definitions = append(docs, doc), append(definitions, l.register(r, doc, v)...)
	}
	for _, doc := range further {
		if !slices.ContainsFunc(docs, func(listed *source) bool { return listed.file == doc.file }) {
			docs, definitions = append(docs, doc), append(definitions, l.register(r, doc, v)...)
		}
	}
	ofPacks, err := l.readPackTypes()
	if err != nil {
		return nil, err
	}
	for _, doc := range ofPacks {
		docs, definitions = append(docs, doc), append(definitions, l.register(r, doc, v)...)
	}
	r.inherit(value.Object(definitions...))
	for _, doc := range docs {
		if err := l.report(doc); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// register adds the types of one document, and returns those that are new.
func (l *loader) register(r *registry, doc *source, v *vocabulary) (added []value.Member) {
	var project value.Value
	if l.project != nil {
		project = l.project.doc.Value
	}
	holder, _ := l.packs.holding(doc.file)
	namespace := doc.Get("namespace").Text()
	for _, reservation := range project.Get("reservations").Elements() {
		if doc.Get("owner").Defined() && clashes(doc.Value, reservation) {
			l.warn(doc.file, reserved(reservation).Error())
		}
	}
	for id, definition := range doc.Get("types").Members() {
		if !strings.HasPrefix(id, namespace+".") {
			expected := fmt.Sprintf("an id that begins with %q", namespace+".")
			doc.flag(&value.Error{Message: "the id is outside the document's namespace", Expected: expected}, "types", id)
		}
		t := &entityType{doc: doc, components: definition.Get("components")}
		if !definition.Get("extends").Defined() {
			v.check(doc, t.components, "types", id, "components")
		}
		t.scripts = l.readScripts(doc, definition.Get("scripts"), "types", id, "scripts")
		for _, asset := range definition.Get("assets").Elements() {
			if holder == nil && project.Defined() && !project.Get("assets").Get(asset.Text()).Defined() {
				l.warn(doc.file, fmt.Sprintf("type %s: %v", id, unknown("asset", asset.Text(), keys(project.Get("assets")))))
			}
		}
		if first := r.types[id]; first != nil {
			if holder == nil { // to shadow a pack's type is no slip
				l.warn(doc.file, fmt.Sprintf("type %s is ignored: %s defines it first", id, l.display(first.doc.file)))
			}
			continue
		}
		r.ids, r.types[id], added = append(r.ids, id), t, append(added, value.M(id, definition))
	}
	return added
}

func (r *registry) inherit(definitions value.Value) {
	broken := func(id string, err error) { r.types[id].doc.flag(err, "types", id, "extends") }
	order := parentsFirst("type", definitions, broken)
	weights, culprit, err := weigh(definitions, order, nil)
	if r.weights = weights; err != nil {
		r.types[culprit].doc.flag(err, "types", culprit)
		return
	}
	scripts, m := 0, merger{}
	for _, id := range order {
		var parent entityType
		if extends := definitions.Get(id).Get("extends"); extends.Defined() {
			parent = *r.types[extends.Text()]
		}
		t := r.types[id]
		if scripts += len(parent.scripts); scripts > maxInheritedScripts {
			t.doc.flag(fmt.Errorf("with those before it, this inherits more than the limit of %d scripts", maxInheritedScripts), "types", id)
			return
		}
		for i, s := range t.scripts {
			if slices.ContainsFunc(parent.scripts, func(p scripting.Script) bool { return p.ID == s.ID }) {
				t.doc.flag(fmt.Errorf("an inherited script has the id %q", s.ID), "types", id, "scripts", strconv.Itoa(i), "id")
			}
		}
		t.components, t.scripts = m.layered(parent.components, t.components), slices.Concat(parent.scripts, t.scripts)
		if m.exhausted() {
			t.doc.flag(errCopiesTooMuch, "types", id)
			return
		}
	}
}
