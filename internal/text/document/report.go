package document

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/molen-sim/molen/value"
)

// shownIssues is how many issues a report prints.
const shownIssues = 10

// MaxIssues is where the search for a document's issues stops. Each may cost a
// pass over the document, to suggest a spelling.
const MaxIssues = 100

// A Report lists what is wrong with one document.
type Report struct {
	Label  string // the kind, and the document's name if it has one
	Issues []*value.Error
}

// NewReport returns a *Report of the issues, or nil if there are none.
func NewReport(kind string, doc value.Value, issues []*value.Error) error {
	if len(issues) == 0 {
		return nil
	}
	if name := doc.Get("name").Text(); name != "" {
		kind += ` "` + name + `"`
	}
	return &Report{Label: kind, Issues: issues}
}

// IssueAt returns err, which is not nil, as an issue of the place under path.
func IssueAt(err error, path ...string) *value.Error {
	issue, _ := errors.AsType[*value.Error](value.Within(err, path...))
	return issue
}

// FirstIssue returns the first issue of a report, and any other error as it is.
func FirstIssue(err error) error {
	if report, ok := errors.AsType[*Report](err); ok {
		return report.Issues[0]
	}
	return err
}

// Error returns the report as it is printed, without a final newline.
func (r *Report) Error() string {
	var b strings.Builder
	count := fmt.Sprint(len(r.Issues), " issues")
	if len(r.Issues) == 1 {
		count = "1 issue"
	} else if len(r.Issues) >= MaxIssues {
		count = "at least " + count
	}
	fmt.Fprintf(&b, "✖ %s failed validation (%s)", Escape(r.Label), count)
	line := func(label, text string) {
		if text != "" {
			b.WriteString("\n   " + label + Escape(text))
		}
	}
	for i, issue := range r.Issues[:min(len(r.Issues), shownIssues)] {
		fmt.Fprintf(&b, "\n\n%d. %s", i+1, Escape(issue.Pointer()))
		line("", issue.Message)
		line("expected: ", issue.Expected)
		line("received: ", issue.Received)
		line("hint:     ", issue.Hint)
	}
	if more := len(r.Issues) - shownIssues; more > 0 {
		fmt.Fprintf(&b, "\n\n…and %d more", more)
	}
	return b.String()
}

// Escape returns text as one line that a terminal shows and does not obey:
// characters that control the cursor or the writing direction become \uXXXX.
func Escape(text string) string {
	return escape(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) })
}

// EscapeControls is Escape for text of several lines, which scripts may read: it
// escapes only control characters, and keeps line feeds and tabs.
func EscapeControls(text string) string {
	return escape(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
}

func escape(text string, escaped func(rune) bool) string {
	var b strings.Builder
	for _, r := range text {
		if escaped(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
