package fixturefile

import (
	"testing"
	"unicode/utf8"

	"github.com/molen-sim/molen/value"
)

// FuzzRewritten checks that any document that can be read can be edited in
// place, and that nothing else in it changes.
func FuzzRewritten(f *testing.F) {
	f.Add(`{"ticks":3,"expected":{"a":1},"content":{}}`)
	f.Add("// top\r\n{\r\n  \"content\": [1, /* in */ 2], // after\r\n  \"t\\u0069cks\": 3.0e0,\r\n  \"expected\": { // old\r\n },\r\n} // end")
	f.Add(`{"seed": "\ud800", "content": 1, /* twice */ "content": 2}`)
	changes := []value.Member{value.M("expected", value.MustParse(`{"hashes": ["a"]}`)), value.M("content", value.Value{})}
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := value.Parse(text)
		if err != nil || doc.Kind() != value.KindObject || !utf8.ValidString(text) || []rune(text)[0] == '\ufeff' { // as textfile gives it
			return
		}
		data, err := rewritten(text, doc, changes...)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := value.Parse(string(data)); err != nil || !value.Equal(got, doc.With(changes...)) {
			t.Fatalf("%q holds %v: %v", data, got, err)
		}
	})
}
