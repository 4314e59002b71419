package fixturefile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// rewritten returns a document's text with some top-level members replaced, or
// removed if undefined. It keeps the line ends. It lays the text out afresh only
// if that loses nothing, such as a comment, a repeated key or a number's spelling.
func rewritten(text string, doc value.Value, changes ...value.Member) (data []byte, err error) {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(text)) == nil && bytes.Equal(compact.Bytes(), doc.AppendJSON(nil)) {
		data = doc.With(changes...).AppendIndented(nil)
	} else if data, err = edited(textfile.Plain(text), changes); err != nil {
		return nil, err
	}
	if data = append(data, '\n'); strings.Contains(text, "\r\n") {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	return data, nil
}

func edited(text string, changes []value.Member) ([]byte, error) {
	tree, err := hujson.Parse([]byte(text + "\n")) // which ends a comment on the last line
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if err := setMember(tree.Value.(*hujson.Object), change); err != nil {
			return nil, err
		}
	}
	return bytes.TrimRight(tree.Pack(), "\n"), nil
}

// setMember moves the comments in a value that it replaces to before the member,
// and those of a member that it removes to the object's end.
func setMember(object *hujson.Object, change value.Member) error {
	named := func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == change.Key }
	if !change.Value.Defined() {
		for _, m := range object.Members {
			if named(m) {
				object.AfterExtra = slices.Concat(comments(m.Name), comments(m.Value), object.AfterExtra)
			}
		}
		object.Members = slices.DeleteFunc(object.Members, named)
		return nil
	}
	fresh, err := hujson.Parse(bytes.ReplaceAll(change.Value.AppendIndented(nil), []byte("\n"), []byte("\n  ")))
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(object.Members, named) {
		object.Members = append(object.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: hujson.Extra("\n  "), Value: hujson.String(change.Key)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: fresh.Value},
		})
	}
	for i := range object.Members {
		if m := &object.Members[i]; named(*m) {
			if inside := comments(hujson.Value{Value: m.Value.Value}); inside != nil {
				m.Name.BeforeExtra = slices.Concat(bytes.TrimRight(m.Name.BeforeExtra, " \t\n"), inside, []byte("  "))
			}
			m.Value.Value = fresh.Value
		}
	}
	return nil
}

// comments returns those in and around v, on lines of their own, or nil.
func comments(v hujson.Value) (lines []byte) {
	keep := func(extra hujson.Extra) {
		if comment := bytes.TrimSpace(extra); len(comment) > 0 {
			lines = append(append(append(bytes.TrimSuffix(lines, []byte("\n")), "\n  "...), comment...), '\n')
		}
	}
	keep(v.BeforeExtra)
	switch inner := v.Value.(type) {
	case *hujson.Object:
		for _, m := range inner.Members {
			keep(comments(m.Name))
			keep(comments(m.Value))
		}
		keep(inner.AfterExtra)
	case *hujson.Array:
		for _, element := range inner.Elements {
			keep(comments(element))
		}
		keep(inner.AfterExtra)
	}
	keep(v.AfterExtra)
	return lines
}
