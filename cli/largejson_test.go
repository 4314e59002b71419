package cli_test

import (
	"bufio"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli/internal/screen"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/value"
)

func TestEveryPieceOfALongTextIsEscaped(t *testing.T) {
	list := value.ArrayOf(30_000, func(int) value.Value { return value.String("é\u009b\x1b\u202e") })
	var text strings.Builder
	out := bufio.NewWriter(&text)
	screen.WriteJSON(out, list, true)
	must.Do(out.Flush())
	const line = `  "é\u009b\u001b\u202e"`
	if text.String() != "[\n"+strings.Repeat(line+",\n", 29_999)+line+"\n]" {
		t.Errorf("got %.100q", text.String())
	}
}
