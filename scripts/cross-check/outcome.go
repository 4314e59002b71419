package main

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

type status string

const (
	passed   status = "passed"
	compiled status = "compiled"
	notRun   status = "NOT RUN"
	failed   status = "FAILED"
)

// An outcome is one entry of the report.
type outcome struct {
	name    string
	status  status
	summary string
	err     error
	took    time.Duration
}

// failing returns the outcome with one more problem, unless err is nil.
func (o outcome) failing(err error) outcome {
	if err != nil {
		o.status, o.err = failed, errors.Join(o.err, err)
	}
	return o
}

func (o outcome) String() string {
	text := fmt.Sprintf("%-15s %-9s %4.0f s  %s", o.name, o.status, o.took.Seconds(), o.summary)
	if o.err != nil {
		text += "\n" + o.err.Error()
	}
	return strings.ReplaceAll(text, "\n", "\n    ")
}

// verdict is nil only if all that was asked for was done, and agreed.
func verdict(outcomes []outcome) error {
	var problems []error
	for _, bad := range []status{failed, notRun} {
		var names []string
		for _, o := range outcomes {
			if o.status == bad {
				names = append(names, o.name)
			}
		}
		if names != nil {
			problems = append(problems, fmt.Errorf("%s: %s", bad, strings.Join(names, ", ")))
		}
	}
	return errors.Join(problems...)
}
