// Package sweep makes many runs at once, and writes a row of CSV or JSON Lines for each.
package sweep

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// A Row is how one run of a sweep ended.
type Row struct {
	Seed         value.Value
	Tick, Events int64
	Hash         string        // "" after an error
	Values       []value.Value // by selector; none after an error
	Unknown      []string      // by selector: why it can find nothing in the game, or ""
	Err          error
	Failed       string // the assertions that a finished run fails, or ""
}

// cells returns the row in the order of its columns, with null for what it lacks.
func (r Row) cells(selectors int) []value.Value {
	hash, message := value.String(r.Hash), value.Null()
	if r.Err != nil {
		hash, message = value.Null(), value.String(r.Err.Error())
	} else if r.Failed != "" {
		message = value.String(r.Failed)
	}
	cells := []value.Value{r.Seed, value.Int(r.Tick), value.Int(r.Events), hash}
	picked := make([]value.Value, selectors)
	copy(picked, r.Values)
	for _, v := range picked {
		cells = append(cells, value.Merge(value.Null(), v))
	}
	return append(cells, message)
}

// NewWriter writes any header, and returns what writes one row at once, so
// that an interrupted sweep leaves whole lines. No selector is spelt like a
// fixed column.
func NewWriter(out io.Writer, format string, selectors []string) (func(Row) error, error) {
	columns := slices.Concat([]string{"seed", "tick", "events", "hash"}, selectors, []string{"error"})
	if format == "jsonl" {
		keys := make([]value.Member, len(columns))
		return func(r Row) error {
			for i, cell := range r.cells(len(selectors)) {
				keys[i] = value.M(columns[i], cell)
			}
			_, err := io.WriteString(out, document.Escape(string(value.Object(keys...).AppendJSON(nil)))+"\n")
			return err
		}, nil
	}
	table, record := csv.NewWriter(out), make([]string, len(columns))
	for i, name := range columns {
		record[i] = csvField(value.String(name))
	}
	return func(r Row) error {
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
