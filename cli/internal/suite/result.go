// Package suite finds the inputs of molen replay, and reports on their results as text, JSON and JUnit XML.
package suite

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// The ways that an input can end without a report.
const (
	Recorded    replay.Verdict = "recorded"
	Error       replay.Verdict = "error"
	Interrupted replay.Verdict = "interrupted"
)

// A Result is how one input of molen replay came out.
type Result struct {
	File    string
	Verdict replay.Verdict
	Passed  bool
	Text    string      // for standard output
	Data    value.Value // the report, if there is one
	Err     error
	Took    time.Duration
}

// JSON returns the report as data, with the file's name.
func (r Result) JSON() value.Value {
	doc := r.Data
	if !doc.Defined() {
		doc = value.Object(value.M("verdict", value.String(string(r.Verdict))), value.M("passed", value.Bool(r.Passed)), value.M("tick", value.Null()))
	}
	if r.Verdict == Error {
		doc = doc.With(value.M("error", value.String(r.Err.Error())))
	}
	return doc.With(value.M("file", value.String(filepath.ToSlash(r.File))))
}

// brief returns the verdict, with its tick if it has one.
func (r Result) brief() string {
	if tick, known := r.Data.Get("tick").Int(); known {
		return fmt.Sprintf("%s at tick %d", r.Verdict, tick)
	}
	if r.Verdict == replay.Matched && !r.Passed {
		return "an assertion failed"
	}
	return string(r.Verdict)
}
