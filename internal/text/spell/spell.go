// Package spell finds the valid name that a mistyped one was meant to be.
package spell

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// maxNameBytes bounds the work, which grows as the square of a name's length.
const maxNameBytes = 256

// Closest returns the known name at the least Levenshtein distance from name,
// ignoring case, and of equals the one that sorts first. It reports false
// if none is within the greater of 2 and a third of the name's length.
func Closest(name string, known []string) (closest string, distance int, ok bool) {
	if len(name) > maxNameBytes {
		return "", 0, false
	}
	units := wtf8.UTF16(strings.ToLower(name))
	distance = max(2, len(units)/3)
	for _, candidate := range known {
		other := wtf8.UTF16(strings.ToLower(candidate))
		if max(len(units)-len(other), len(other)-len(units)) > distance {
			continue
		}
		d := levenshtein(units, other)
		if d < distance || d == distance && (!ok || value.Compare(candidate, closest) < 0) {
			closest, distance, ok = candidate, d, true
		}
	}
	return closest, distance, ok
}

// Hint suggests the closest known name, or else lists them if they are few.
func Hint(name string, known []string) string {
	if closest, _, ok := Closest(name, known); ok {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	if len(known) == 0 || len(known) > 16 {
		return ""
	}
	return "the known ones are " + strings.Join(known, ", ")
}

// Suffix is Hint ready to follow a message: "; did you mean…", or nothing.
func Suffix(name string, known []string) string {
	if hint := Hint(name, known); hint != "" {
		return "; " + hint
	}
	return ""
}

func levenshtein(a, b []uint16) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0]++
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
