package viewer

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/value"
)

const (
	linesAround     = 3
	maxExcerptWidth = 400
)

// A File is one whose lines the page may show.
type File struct {
	Names []string // that messages may call it by; the first is shown
	Read  func() (string, error)
}

// An excerpt is a line of a file, among its neighbours.
type excerpt struct {
	File  string   `json:"file"`
	Line  int      `json:"line"`
	First int      `json:"first"` // the number of Lines[0]
	Lines []string `json:"lines"`
}

// lineNumber matches the end of a file:line, and the remark on a line of code that has since changed.
var lineNumber = regexp.MustCompile(`:(\d+)( \(recorded only\))?`)

// firstPlace returns the first line of the game's files that a message names, or nil.
func (g Game) firstPlace(message string) *excerpt {
	for _, match := range lineNumber.FindAllStringSubmatchIndex(message, maxListed) {
		var found *File
		longest := 0
		for i, file := range g.Files {
			for _, name := range file.Names {
				before, ok := strings.CutSuffix(message[:match[0]], name)
				if ok && len(name) > longest && (before == "" || strings.ContainsAny(before[len(before)-1:], " (\n")) {
					found, longest = &g.Files[i], len(name)
				}
			}
		}
		if found != nil && match[4] < 0 {
			line, _ := strconv.Atoi(message[match[2]:match[3]])
			return found.around(func(string) int { return line })
		}
	}
	return nil
}

// assertion returns the line of one with a target, after skipping some that have the same.
func (f *File) assertion(target string, skip int) *excerpt {
	return f.around(func(text string) int {
		pattern, err := regexp.Compile(`"(select|event)"\s*:\s*` + regexp.QuoteMeta(value.String(target).String()))
		if err != nil {
			return 0
		}
		matches := pattern.FindAllStringIndex(text, skip+1)
		if len(matches) <= skip {
			return 0
		}
		return 1 + strings.Count(text[:matches[skip][0]], "\n")
	})
}

// around returns nil if there is no such file or line.
func (f *File) around(findLine func(text string) int) *excerpt {
	if f == nil {
		return nil
	}
	text, err := f.Read()
	lines, line := strings.Split(strings.TrimSuffix(text, "\n"), "\n"), findLine(text)
	if err != nil || line < 1 || line > len(lines) {
		return nil
	}
	e := &excerpt{File: f.Names[0], Line: line, First: max(line-linesAround, 1)}
	for _, shown := range lines[e.First-1 : min(line+linesAround, len(lines))] {
		e.Lines = append(e.Lines, fmt.Sprintf("%.*s", maxExcerptWidth, shown))
	}
	return e
}
