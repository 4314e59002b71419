// Package screen decides what a terminal gets beyond plain text: colour, and a
// progress bar. A pipe or a file gets neither.
package screen

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"sync"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/molen-sim/molen/internal/text/textfile"
)

// A Screen keeps apart the text of many goroutines, and a progress bar.
type Screen struct {
	Out, Err io.Writer

	terminal io.Writer // nil unless standard error is one

	mu  sync.Mutex
	bar *progressbar.ProgressBar // nil unless one is showing

	unwritten error // the first failure to write to Out
}

// New returns the screen that two streams share.
func New(stdout, stderr io.Writer) *Screen {
	sc := &Screen{}
	sc.Out, sc.Err = stream{sc, stdout, takesColour(stdout), true}, stream{sc, stderr, takesColour(stderr), false}
	if isTerminal(stderr) {
		sc.terminal = stderr
	}
	return sc
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func takesColour(out io.Writer) bool {
	return isTerminal(out) && os.Getenv("NO_COLOR") == "" && enableEscapes(out.(*os.File))
}

// A stream wipes the bar before it writes. The next report draws it again.
type stream struct {
	screen *Screen
	out    io.Writer
	colour bool
	result bool // it is standard output
}

func (s stream) Write(data []byte) (int, error) {
	s.screen.mu.Lock()
	defer s.screen.mu.Unlock()
	s.screen.wipe()
	text := data
	if s.colour {
		text = painted(data)
	}
	n, err := s.out.Write(text)
	if err == nil {
		return len(data), nil
	}
	if s.result {
		err = fmt.Errorf("cannot write standard output: %w", textfile.WithoutPath(err))
		s.screen.unwritten = cmp.Or(s.screen.unwritten, err)
	}
	return min(n, len(data)), err
}

// Unwritten returns the first failure to write to Out, or nil.
func (sc *Screen) Unwritten() error {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	return sc.unwritten
}

// Only the mark that begins a line has a colour, so no report needs to know of colours.
var paints = []struct {
	mark *regexp.Regexp
	code string
}{
	{regexp.MustCompile(`(?m)^( *)(✓)`), "32"},
	{regexp.MustCompile(`(?m)^( *)([✖✗])`), "31"},
	{regexp.MustCompile(`(?m)^( *)(warning:)`), "33"},
}

func painted(text []byte) []byte {
	for _, p := range paints {
		text = p.mark.ReplaceAll(text, []byte("${1}\x1b["+p.code+"m${2}\x1b[0m"))
	}
	return text
}
