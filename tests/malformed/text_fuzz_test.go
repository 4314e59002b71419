package malformed

import (
	"encoding/binary"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

func FuzzJSON(f *testing.F) {
	f.Add(string(read(frozen + "game/base.json")))
	f.Add("\ufeff{/* a */ \"a\": [1e-7, -0, 1e21,], // b\r\n \"a\": \"\\ud83d\\ude00\\ud800\\n\", \"7\": null}")
	f.Add(`[0.1, 12345678901234567890, 5e-324, "\u00e9\/", true, {"1": {}, "0": []}]`)
	f.Fuzz(func(t *testing.T, text string) {
		v, _, err := value.ParseDocument(text)
		var want, got any
		plain := json.Unmarshal([]byte(text), &want) == nil && utf8.ValidString(text) && strings.Count(text, "[")+strings.Count(text, "{") < value.MaxDepth
		if err != nil && plain {
			t.Fatalf("encoding/json reads it: %v", err)
		}
		if err != nil || strings.Contains(string(v.AppendJSON(nil))+text, "__proto__") { // a key that Parse drops
			return
		}
		for _, written := range [][]byte{v.AppendJSON(nil), v.AppendIndented(nil)} {
			if again, err := value.Parse(string(written)); err != nil || !value.Equal(again, v) {
				t.Fatalf("%s reads back as %v: %v", written, again, err)
			}
		}
		lone := strings.Contains(string(v.AppendJSON(nil)), `\ud`) // encoding/json replaces half a pair
		if err := json.Unmarshal(v.AppendJSON(nil), &got); err != nil || plain && !lone && !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, and encoding/json %v: %v", got, want, err)
		}
	})
}

func FuzzEncodings(f *testing.F) {
	f.Add([]byte("{\"é\": \"😀\"}\r\n"))
	f.Add([]byte("\xfe\xff\x00a\xd8\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := textfile.Decode(data)
		if err != nil || !utf8.ValidString(text) { // the parser refuses that, with a line and column
			return
		}
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			wide := must.Get(binary.Append(nil, order, utf16.Encode([]rune("\ufeff  "+text))))
			if again, err := textfile.Decode(wide); again != "  "+text {
				t.Fatalf("%q as UTF-16 is %q: %v", text, again, err)
			}
		}
	})
}
