package cli

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/value"
)

// A sweepRow is how one run of a sweep ended.
type sweepRow struct {
	seed         value.Value
	tick, events int64
	hash         string        // "" after an error
	values       []value.Value // by selector; none after an error
	err          error
}

// cells returns the row in the order of its columns, with null for what it lacks.
func (r sweepRow) cells(selectors int) []value.Value {
	hash, message := value.String(r.hash), value.Null()
	if r.err != nil {
		hash, message = value.Null(), value.String(r.err.Error())
	}
	cells := []value.Value{r.seed, value.Int(r.tick), value.Int(r.events), hash}
	picked := make([]value.Value, selectors)
	copy(picked, r.values)
	for _, v := range picked {
		cells = append(cells, value.Merge(value.Null(), v))
	}
	return append(cells, message)
}

// newRowWriter writes any header, and returns what writes one row at once, so
// that an interrupted sweep leaves whole lines. No selector is spelt like a
// fixed column.
func newRowWriter(out io.Writer, format string, selectors []string) (func(sweepRow) error, error) {
	columns := slices.Concat([]string{"seed", "tick", "events", "hash"}, selectors, []string{"error"})
	if format == "jsonl" {
		keys := make([]value.Member, len(columns))
		return func(r sweepRow) error {
			for i, cell := range r.cells(len(selectors)) {
				keys[i] = value.M(columns[i], cell)
			}
			_, err := out.Write(append(value.Object(keys...).AppendJSON(nil), '\n'))
			return err
		}, nil
	}
	table, record := csv.NewWriter(out), make([]string, len(columns))
	for i, name := range columns {
		record[i] = csvField(value.String(name))
	}
	return func(r sweepRow) error {
		for i, cell := range r.cells(len(selectors)) {
			record[i] = csvField(cell)
		}
		return table.WriteAll([][]string{record})
	}, table.WriteAll([][]string{record})
}

// csvField keeps text from being a formula to a spreadsheet, or an order to a terminal.
func csvField(v value.Value) string {
	if v.Kind() == value.KindNull {
		return ""
	}
	if v.Kind() != value.KindString {
		return document.Escape(v.String())
	}
	text := document.Escape(v.Text())
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
