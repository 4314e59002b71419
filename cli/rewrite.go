package cli

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/molen-sim/molen/value"
)

// rewritten returns a document's text with some top-level members replaced, or
// removed if undefined. A file with comments keeps them, and its layout.
func rewritten(text string, doc value.Value, changes ...value.Member) ([]byte, error) {
	if json.Valid([]byte(text)) {
		return append(doc.With(changes...).AppendIndented(nil), '\n'), nil
	}
	tree, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	object := tree.Value.(*hujson.Object)
	for _, change := range changes {
		named := func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == change.Key }
		if !change.Value.Defined() {
			object.Members = slices.DeleteFunc(object.Members, named)
			continue
		}
		fresh, err := hujson.Parse(bytes.ReplaceAll(change.Value.AppendIndented(nil), []byte("\n"), []byte("\n  ")))
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(object.Members, named) {
			object.Members = append(object.Members, hujson.ObjectMember{
				Name:  hujson.Value{BeforeExtra: hujson.Extra("\n  "), Value: hujson.String(change.Key)},
				Value: hujson.Value{BeforeExtra: hujson.Extra(" ")},
			})
		}
		for i, m := range object.Members {
			if named(m) {
				object.Members[i].Value.Value = fresh.Value
			}
		}
	}
	return append(bytes.TrimRight(tree.Pack(), "\r\n"), '\n'), nil
}
