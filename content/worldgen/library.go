package worldgen

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/content/pack"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// A Library is a style pack, with the landmarks and businesses of the same project.
// It never changes, so goroutines may share it.
type Library struct {
	// The hash of each part, or "" if no pack has it.
	StyleHash, LandmarkHash, BusinessHash string

	root, styles, scatters, landmarks value.Value // all but the first by id
	materials                         value.Value // a style's reference → one that a scene can load
}

var errNoStyles = errors.New(`no pack of the project provides a "stylepack"`)

// Load reads the roles stylepack, landmarks and businesses. Of each, the last pack's counts.
func Load(packs *pack.Set) (*Library, error) {
	l := &Library{}
	for _, role := range []struct {
		name, kind string
		load       func(pack.File, value.Value) error
	}{
		{"landmarks", "landmark-catalog", l.loadLandmarks},
		{"businesses", "business-catalog", l.loadBusinesses},
		{"stylepack", "stylepack", func(f pack.File, doc value.Value) error { return l.loadStyles(packs, f, doc) }},
	} {
		if files := packs.Role(role.name); len(files) > 0 {
			file := files[len(files)-1]
			doc, err := read(file, role.kind)
			if err != nil {
				return nil, err
			}
			if err := role.load(file, doc); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	return l, nil
}

// read returns a file's document, checked unless the kind is "".
func read(f pack.File, kind string) (doc value.Value, err error) {
	text, err := textfile.Decode(f.Data)
	if err == nil {
		doc, _, err = value.ParseDocument(text)
	}
	if err == nil && kind != "" {
		err = document.Check(kind, doc)
	}
	if err != nil {
		return doc, fmt.Errorf("%s: %w", f, err)
	}
	return doc, nil
}

func readFrom(from pack.File, path value.Value, kind string) (pack.File, value.Value, error) {
	file, err := from.Open(path.Text())
	if err != nil {
		return file, value.Value{}, err
	}
	doc, err := read(file, kind)
	return file, doc, err
}

// readAll returns the documents of an object of paths, each of which must declare its key as its id.
func readAll(from pack.File, paths value.Value, kind string) (value.Value, error) {
	var docs []value.Member
	for id, path := range paths.Members() {
		file, doc, err := readFrom(from, path, kind)
		if err != nil {
			return doc, err
		} else if doc.Get("id").Text() != id {
			return doc, fmt.Errorf("%s has the id %s, and is listed as %q", file, doc.Get("id").Brief(), id)
		}
		if kind != "landmark" { // those are hashed as written
			doc = document.WithAllDefaults(kind, doc)
		}
		docs = append(docs, value.M(id, doc))
	}
	return value.Object(docs...), nil
}

func keysOf(object value.Value) (keys []string) {
	for key := range object.Members() {
		keys = append(keys, key)
	}
	return keys
}

// known returns an error if a name is given, and is no key of an object.
func known(what string, name, among value.Value, path ...string) error {
	if !name.Defined() || among.Get(name.Text()).Defined() {
		return nil
	}
	return &value.Error{Path: path, Message: fmt.Sprintf("there is no %s %q", what, name.Text()), Hint: spell.Hint(name.Text(), keysOf(among))}
}

func (l *Library) loadLandmarks(file pack.File, catalog value.Value) (err error) {
	if l.landmarks, err = readAll(file, catalog.Get("models"), "landmark"); err == nil {
		l.LandmarkHash = value.Digest(value.Object(value.M("catalog", catalog), value.M("models", l.landmarks)))
	}
	return err
}

func (l *Library) loadBusinesses(_ pack.File, catalog value.Value) error {
	var signs []value.Member
	for name, landmark := range l.landmarks.Members() {
		if landmark.Get("sign").Defined() {
			signs = append(signs, value.M(name, landmark))
		}
	}
	for _, list := range []string{"profiles", "categories"} {
		for i, entry := range catalog.Get(list).Elements() {
			if err := known("sign", entry.Get("landmark"), value.Object(signs...), list, strconv.Itoa(i), "landmark"); err != nil {
				return err
			}
		}
	}
	l.BusinessHash = value.Digest(catalog)
	return nil
}

func (l *Library) loadStyles(packs *pack.Set, file pack.File, root value.Value) (err error) {
	l.root = document.WithAllDefaults("stylepack", root)
	for _, list := range []string{"styles", "scatter", "materials", "assets"} {
		for id := range root.Get(list).Members() {
			if namespace := root.Get("namespace").Text(); !strings.HasPrefix(id, namespace+".") {
				return &value.Error{Path: []string{list, id}, Message: fmt.Sprintf("the id is outside the namespace %q", namespace)}
			}
		}
	}
	if l.styles, err = readAll(file, root.Get("styles"), "archstyle"); err != nil {
		return err
	}
	if l.scatters, err = readAll(file, root.Get("scatter"), "scatter"); err != nil {
		return err
	}
	if _, err = readAll(file, root.Get("assets"), "asset"); err != nil {
		return err
	}
	var kinds, references []value.Member
	for id, path := range root.Get("materials").Members() {
		material, doc, err := readFrom(file, path, "")
		if err != nil {
			return err
		}
		kind := document.KindOf(doc)
		if kind != "matgraph" && kind != "pixelgrid" {
			return fmt.Errorf("%s is neither a matgraph nor a pixelgrid", material)
		}
		if err := document.Check(kind, doc); err != nil {
			return fmt.Errorf("%s: %w", material, err)
		}
		kinds, references = append(kinds, value.M(id, value.String(kind))), append(references, value.M(kind+":"+id, value.String(kind+":"+material.String())))
	}
	l.materials = value.Object(references...)
	whole := value.Object(value.M("root", l.root), value.M("archstyles", l.styles), value.M("scatters", l.scatters), value.M("materials", value.Object(kinds...)))
	if path := root.Get("interiors"); path.Defined() {
		_, interiors, err := readFrom(file, path, "")
		if err != nil {
			return err
		}
		whole = whole.With(value.M("interiors", interiors))
	}
	l.StyleHash = value.Digest(whole)
	defaults := l.root.Get("defaults")
	return cmp.Or(known("style", defaults.Get("style"), l.styles, "defaults", "style"), known("scatter set", defaults.Get("scatter"), l.scatters, "defaults", "scatter"),
		value.Within(l.checkRules(defaults.Get("rules")), "defaults"), l.checkReferences(packs))
}

func (l *Library) checkRules(rules value.Value) (err error) {
	for i, rule := range rules.Elements() {
		err = cmp.Or(err, known("style", rule.Get("style"), l.styles, "rules", strconv.Itoa(i), "style"))
		for k, variant := range rule.Get("variants").Elements() {
			err = cmp.Or(err, known("style", variant.Get("style"), l.styles, "rules", strconv.Itoa(i), "variants", strconv.Itoa(k), "style"))
		}
	}
	return err
}

// checkReferences checks the materials and models that styles and scatter sets name.
func (l *Library) checkReferences(packs *pack.Set) (err error) {
	for id, style := range l.styles.Members() {
		for name, part := range style.Get("materials").Members() {
			for _, choice := range part.Get("choices").Elements() {
				ref := choice.Get("ref")
				kind, target, _ := strings.Cut(ref.Text(), ":")
				if kind == "palette" || l.materials.Get(ref.Text()).Defined() {
					continue
				}
				if _, missing := packs.Find(target); missing == nil {
					l.materials = l.materials.With(value.M(ref.Text(), ref))
				}
				err = cmp.Or(err, known("material", ref, l.materials, "styles", id, "materials", name))
			}
		}
		for i, prop := range style.Get("props").Elements() {
			err = cmp.Or(err, l.checkModel(prop.Get("model"), "styles", id, "props", strconv.Itoa(i), "model"))
		}
	}
	for id, set := range l.scatters.Members() {
		for i, rule := range set.Get("rules").Elements() {
			for k, population := range rule.Get("populations").Elements() {
				err = cmp.Or(err, l.checkModel(population.Get("model"), "scatter", id, "rules", strconv.Itoa(i), "populations", strconv.Itoa(k), "model"))
			}
		}
	}
	return err
}

// checkModel lets any builtin pass, since Molen JS may have more of them. See [Output.Warnings].
func (l *Library) checkModel(model value.Value, path ...string) error {
	for _, imported := range l.root.Get("imports").Elements() {
		if strings.HasPrefix(model.Text(), imported.Get("namespace").Text()+".") {
			return nil
		}
	}
	if strings.HasPrefix(model.Text(), "builtin:") {
		return nil
	}
	return known("model", model, l.root.Get("assets"), path...)
}

func (l *Library) name() string {
	return l.root.Get("name").Text() + "@" + l.root.Get("version").Text()
}

func versioned(doc value.Value) string {
	return doc.Get("id").Text() + "@" + doc.Get("version").String()
}
