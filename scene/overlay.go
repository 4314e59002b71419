package scene

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// With returns the options with further overlays after their own.
func (o Options) With(overlays ...string) Options {
	o.Overlays = slices.Concat(o.Overlays, overlays)
	return o
}

// Notes returns the [replay.RecordOptions].Notes by which the command line finds
// the overlays of a recording again. They are undefined if there are none.
func (s *Scene) Notes() value.Value {
	if len(s.overlays) == 0 {
		return value.Value{}
	}
	return value.Object(value.M("overlays", value.ArrayOf(len(s.overlays), func(i int) value.Value { return value.String(s.overlays[i]) })))
}

// A layer is one file's share in a scene that has bases or overlays.
type layer struct {
	value.Value
	role  string // what messages put before its name
	file  string
	index map[[2]string]string // of a list's entry in this file, by the list and its merged index
}

const baseRole, overlayRole = "the base ", "the overlay "

func newLayer(role, file string, content value.Value) layer {
	return layer{Value: content, role: role, file: file, index: map[[2]string]string{}}
}

// wholeLayer returns the layer of a scene that has no base.
func wholeLayer(file string, scene value.Value) layer {
	y := newLayer("", file, scene)
	for _, list := range []string{"entities", "scripts"} {
		for i := range scene.Get(list).Len() {
			y.index[[2]string{list, strconv.Itoa(i)}] = strconv.Itoa(i)
		}
	}
	return y
}

// readScene returns the scene in a file with its bases and the overlays merged in.
func (l *loader) readScene(file string) (*source, error) {
	parsed, err := l.parse(file)
	if err != nil {
		return nil, err
	}
	return l.overlaid(file, parsed)
}

// overlaid fills in defaults last, so that members come in the order that
// making the edit would give.
func (l *loader) overlaid(file string, merged value.Value) (doc *source, err error) {
	if l.settings, err = stock.Settings(l.Plugins...); err != nil {
		return nil, err
	}
	if merged.Get("extends").Defined() && document.KindOf(merged) == "scene" {
		doc = &source{kind: "scene", file: file}
		if merged, doc.layers, err = l.flatten(file, merged); err == nil {
			err = l.checkMerged(doc, merged)
		}
	} else if doc, err = l.checked("scene", file, merged); err == nil && len(l.Overlays) > 0 {
		doc.layers = []layer{wholeLayer(file, merged)}
	}
	if err != nil {
		return nil, err
	}
	for _, name := range l.Overlays {
		if isModule(name) {
			continue
		}
		parsed, err := l.parse(name)
		if err != nil {
			return nil, err
		}
		if parsed.Get("extends").Defined() {
			return nil, l.naming(name, errors.New(`an overlay cannot have "extends"; give the other file as an overlay before it`))
		}
		if what := parsed.Get("remove"); what.Defined() {
			if merged, err = l.remove(doc, merged, name, what); err != nil {
				return nil, err
			}
			parsed = parsed.With(value.M("remove", value.Value{}))
		}
		over := newLayer(overlayRole, name, parsed)
		if merged, err = l.mergeOverlay(merged, over, file); err != nil {
			return nil, l.naming(name, err)
		}
		doc.layers = append(doc.layers, over)
		if err := l.checkMerged(doc, merged); err != nil {
			return nil, err
		}
	}
	return doc, nil
}

// checkMerged makes merged the content of doc, and checks its structure.
func (l *loader) checkMerged(doc *source, merged value.Value) error {
	doc.Value = document.WithDefaults("scene", merged)
	if report, ok := errors.AsType[*document.Report](document.Check("scene", merged, l.settings...)); ok {
		doc.issues = report.Issues
	}
	return l.report(doc)
}

func (l *loader) mergeOverlay(base value.Value, over layer, sceneFile string) (value.Value, error) {
	if over.Kind() != value.KindObject {
		return base, value.Mismatch("an overlay: an object with some of a scene's members", over.Value)
	}
	rebased := document.MapPaths(over.Value, l.settings, func(p string, _ []string) string {
		if p == "" || path.IsAbs(p) || strings.ContainsAny(p, `\:`) { // validation refuses it
			return p
		}
		file := path.Join(path.Dir(over.file), p)
		l.allowModFile(over, file)
		return relativeTo(sceneFile, file)
	})
	var members []value.Member
	for key, v := range rebased.Members() {
		isList := key == "entities" || key == "scripts"
		if isList && v.Kind() == value.KindArray {
			var err error
			if v, err = l.mergeByID(key, base.Get(key), v, over); err != nil {
				return base, err
			}
		} else if isList && over.role == baseRole {
			return base, value.Within(value.Mismatch("an array", v), key) // or the scene's own list would hide it
		}
		members = append(members, value.M(key, value.Merge(base.Get(key), v)))
	}
	return base.With(members...), nil
}

// mergeByID merges each entry into the one with its id, or else appends it.
func (l *loader) mergeByID(list string, base, entries value.Value, over layer) (value.Value, error) {
	var merged []value.Value
	var ids []string
	position := map[string]int{}
	for i, entry := range base.Elements() {
		merged = append(merged, entry)
		if id := entry.Get("id").Text(); id != "" {
			position[id], ids = i, append(ids, id)
		}
	}
	for i, entry := range entries.Elements() {
		id := entry.Get("id").Text()
		at, known := position[id]
		if earlier, twice := over.index[[2]string{list, strconv.Itoa(at)}]; known && twice {
			return base, value.Within(fmt.Errorf("the id %q is taken by /%s/%s", id, list, earlier), list, strconv.Itoa(i), "id")
		}
		if list == "scripts" && !known && id != "" && !entry.Get("code").Defined() && !entry.Get("path").Defined() {
			return base, value.Within(fmt.Errorf(`there is no script %q to change, and a new one needs "code" or "path"%s`,
				id, spell.Suffix(id, ids)), list, strconv.Itoa(i), "id")
		}
		if known {
			merged[at] = mergeEntry(merged[at], entry)
		} else {
			at, merged = len(merged), append(merged, entry)
			if id != "" {
				position[id] = at
				if len(position)-len(ids) <= document.MaxIssues { // each is compared with every id
					l.warnOfMistypedID(over.file, list, entry, ids)
				}
			}
		}
		over.index[[2]string{list, strconv.Itoa(at)}] = strconv.Itoa(i)
	}
	return value.Array(merged...), nil
}

// mergeEntry lets a script's new source replace one of the other form.
func mergeEntry(base, over value.Value) value.Value {
	if over.Get("code").Defined() || over.Get("path").Defined() {
		base = base.With(value.M("code", value.Value{}), value.M("path", value.Value{}))
	}
	return value.Merge(base, over)
}

// warnOfMistypedID points out a new entry that looks like a change to a mistyped id.
func (l *loader) warnOfMistypedID(file, list string, entry value.Value, ids []string) {
	whole := slices.ContainsFunc([]string{"type", "prefab", "code", "path"}, func(key string) bool { return entry.Get(key).Defined() })
	if whole || entry.Get("components").Get("transform").Defined() {
		return
	}
	id := entry.Get("id").Text()
	if closest, _, near := spell.Closest(id, ids); near {
		l.warn(file, fmt.Sprintf("the scene's %s have no %q, so this adds one; did you mean %q?", list, id, closest))
	}
}

// blame reports each issue of a merged scene in the file that says most of its
// place, the last of equals, and with that file's own indices.
func (l *loader) blame(s *source) error {
	issues := make([][]*value.Error, len(s.layers))
	for _, issue := range s.issues {
		moved, culprit, deepest := *issue, 0, 0
		for i, layer := range s.layers {
			if place, depth := layer.find(issue.Path); depth >= deepest {
				moved.Path, culprit, deepest = place, i, depth
			}
		}
		issues[culprit] = append(issues[culprit], &moved)
	}
	var reports, overlays []string
	for _, layer := range s.layers {
		if layer.role == overlayRole {
			overlays = append(overlays, l.display(layer.file))
		}
	}
	for i, layer := range s.layers {
		where := layer.role + l.display(layer.file)
		if layer.role != overlayRole && overlays != nil {
			where += ", with " + strings.Join(overlays, " and ")
		}
		if report := document.NewReport(s.kind, s.Value, issues[i]); report != nil {
			reports = append(reports, report.Error()+"\n\nin "+where)
		}
	}
	return errors.New(strings.Join(reports, "\n\n"))
}

// find returns a place of the merged scene as this file has it, and how many of
// its steps the file holds.
func (y layer) find(place []string) (own []string, depth int) {
	own = slices.Clone(place)
	if len(own) > 1 && (own[0] == "entities" || own[0] == "scripts") {
		if own[1] = y.index[[2]string(own)]; own[1] == "" {
			return nil, -1
		}
	}
	at := y.Value
	for _, key := range own {
		if at = step(at, key); !at.Defined() {
			break
		}
		depth++
	}
	return own, depth
}

// step follows one part of a JSON Pointer.
func step(v value.Value, key string) value.Value {
	if i, err := strconv.Atoi(key); err == nil && v.Kind() == value.KindArray {
		return v.At(i)
	}
	return v.Get(key)
}
