package assertion

import (
	"regexp"
	"strings"
)

// Sources is the text of a game: its scripts and documents. A name that one run
// never meets is still the game's if its text has it. Whoever builds a world
// from text gives it one with kernel.Provide.
type Sources struct {
	Texts func() []string // goroutines may share it
	// Complete is false if the game also has Go code, whose names cannot be read.
	Complete bool
}

func (s Sources) texts() []string {
	if s.Texts == nil {
		return nil
	}
	return s.Texts()
}

// mention reports whether the text has a name as a string or as an object's key.
func (s Sources) mention(name string) bool {
	for _, text := range s.texts() {
		for from := 0; from < len(text); {
			found := strings.Index(text[from:], name)
			if found < 0 {
				break
			}
			start, end := from+found, from+found+len(name)
			before, after := text[max(start-1, 0):start], text[end:min(end+1, len(text))]
			quoted := before == after && strings.ContainsAny(before, "'\"`")
			if quoted || after == ":" && strings.ContainsAny(before, "{, \t\n") {
				return true
			}
			from = start + 1
		}
	}
	return false
}

var (
	quotedName = regexp.MustCompile("['\"`]([\\w.:/-]+)['\"`]")
	// The first part of a name that a script puts together: 'enemy' + i, or `enemy${i}`.
	firstPart = regexp.MustCompile("['\"`]([\\w.:/-]+)(?:['\"`]\\s*\\+|\\$\\{)")
	// The last part: seat + '-won', or `${seat}-won`.
	lastPart = regexp.MustCompile("(?:\\+\\s*['\"`]|\\})([\\w.:/-]+)['\"`]")
)

// mayCompose reports whether a script joins strings in a way that could give a name.
func (s Sources) mayCompose(name string) bool {
	for _, part := range s.find(firstPart) {
		if strings.HasPrefix(name, part) {
			return true
		}
	}
	for _, part := range s.find(lastPart) {
		if strings.HasSuffix(name, part) {
			return true
		}
	}
	return false
}

// find returns the first group of each match in the text.
func (s Sources) find(pattern *regexp.Regexp) (found []string) {
	for _, text := range s.texts() {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
	}
	return found
}
