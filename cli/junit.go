package cli

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/internal/document"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Seconds string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit does nothing if no file is named.
func writeJUnit(file string, results []replayResult) error {
	if file == "" {
		return nil
	}
	t := tallyOf(results)
	suite := junitSuite{Name: "molen replay", Tests: len(results), Failures: t.failed, Errors: t.errors, Skipped: t.interrupted}
	for _, r := range results {
		suite.Cases = append(suite.Cases, junitCaseOf(r))
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	return replaceFile(file, fmt.Appendf(nil, "%s%s\n", xml.Header, data))
}

func junitCaseOf(r replayResult) junitCase {
	c := junitCase{Name: document.Escape(filepath.ToSlash(r.file)), Class: "replay", Seconds: fmt.Sprintf("%.3f", r.took.Seconds())}
	switch {
	case r.verdict == verdictInterrupted:
		c.Skipped = &junitNote{Message: r.brief()}
	case r.verdict == verdictError:
		lines := strings.Split(r.err.Error(), "\n")
		for i, line := range lines {
			lines[i] = document.Escape(line)
		}
		c.Error = &junitNote{lines[0], strings.Join(lines, "\n")}
	case !r.passed:
		c.Failure = &junitNote{r.brief(), r.text}
	}
	return c
}
