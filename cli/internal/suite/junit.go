package suite

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Seconds  string      `xml:"time,attr"`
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

// JUnit returns the results as XML, with a test case for each.
func JUnit(results []Result) ([]byte, error) {
	t := tallyOf(results)
	suite := junitSuite{Name: "molen replay", Tests: len(results), Failures: t.failed, Errors: t.errors, Skipped: t.interrupted}
	var took time.Duration
	for _, r := range results {
		suite.Cases, took = append(suite.Cases, junitCaseOf(r)), took+r.Took
	}
	suite.Seconds = seconds(took)
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }

func junitCaseOf(r Result) junitCase {
	c := junitCase{Name: document.Escape(filepath.ToSlash(r.File)), Class: "replay", Seconds: seconds(r.Took)}
	switch {
	case r.Verdict == Interrupted:
		c.Skipped = &junitNote{Message: r.brief()}
	case r.Verdict == Error:
		lines := strings.Split(r.Err.Error(), "\n")
		for i, line := range lines {
			lines[i] = document.Escape(line)
		}
		c.Error = &junitNote{lines[0], strings.Join(lines, "\n")}
	case !r.Passed:
		c.Failure = &junitNote{r.brief(), r.Text}
	}
	return c
}

// MayBeJUnit reports whether a file that exists is named *.xml or begins as XML does.
func MayBeJUnit(file string) bool {
	if strings.EqualFold(filepath.Ext(file), ".xml") {
		return true
	}
	text, _ := textfile.Read(os.DirFS(filepath.Dir(file)), filepath.Base(file))
	return strings.HasPrefix(strings.TrimSpace(text), "<")
}
