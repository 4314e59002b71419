package hud

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// A template is text with expressions in braces.
type template []piece

type piece struct {
	text   string
	value  *expression // nil for text
	format string
}

var (
	formats    = []string{"0", "1", "2", "3", "clock", "countdown", "stopwatch"}
	pieceShape = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+`)
	colorShape = regexp.MustCompile(`^#([0-9a-fA-F]{3}){1,2}$`)
)

func (p *parser) template(text string) (t template) {
	pieces := pieceShape.FindAllString(text, maxWords+1)
	if len(pieces) > maxWords {
		p.flag(fmt.Errorf("the text has more than the limit of %d pieces", maxWords))
		return nil
	}
	for _, s := range pieces {
		switch {
		case s == "{{" || s == "}}":
			t = append(t, piece{text: s[1:]})
		case s == "{" || s == "}":
			p.flag(&value.Error{Message: fmt.Sprintf("a %q has no partner", s), Received: value.String(text).Brief(), Hint: "to show a brace, write it twice"})
		case s[0] == '{':
			source, format, formatted := strings.Cut(s[1:len(s)-1], "|")
			format = strings.TrimSpace(format)
			if formatted && !slices.Contains(formats, format) {
				p.flag(&value.Error{Message: fmt.Sprintf("unknown format %q", format), Expected: "one of " + strings.Join(formats, ", "), Hint: spell.Hint(format, formats)})
			}
			t = append(t, piece{value: p.expression(source), format: format})
		default:
			t = append(t, piece{text: s})
		}
	}
	return t
}

// formatted writes a value for people. A time is given in ticks.
func formatted(v value.Value, format string, tickRate int) string {
	switch v.Kind() {
	case value.KindString:
		return v.Text()
	case value.KindNumber:
	default:
		return v.String()
	}
	const longest = 1e9 // seconds, so that they convert to an integer
	ticks := min(max(v.Float(), 0), float64(longest*float64(tickRate)))
	clock := func(seconds int64) string { return fmt.Sprintf("%d:%02d", seconds/60, seconds%60) }
	switch format {
	case "clock":
		return clock(dmath.Int64(dmath.Floor(float64(ticks / float64(tickRate)))))
	case "countdown":
		return clock(dmath.Int64(dmath.Ceil(float64(ticks / float64(tickRate)))))
	case "stopwatch":
		hundredths := dmath.Int64(dmath.Floor(float64(float64(ticks*100) / float64(tickRate))))
		return fmt.Sprintf("%s.%02d", clock(hundredths/100), hundredths%100)
	}
	text := strconv.FormatFloat(v.Float(), 'f', int(cmp.Or(format, "2")[0]-'0'), 64)
	if format == "" {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// plain makes one short line of text, which can do nothing to a terminal or to the text around it.
func plain(text string) string {
	var line strings.Builder
	length := 0
	for _, c := range text {
		length++
		switch {
		case length > maxText:
			return line.String() + "…"
		case c == '\t' || c == '\n' || unicode.In(c, unicode.Zl, unicode.Zp):
			line.WriteByte(' ')
		case !unicode.IsControl(c) && !unicode.Is(unicode.Bidi_Control, c):
			line.WriteRune(c)
		}
	}
	return line.String()
}

// color returns "#rrggbb", or "" for what is not a colour.
func color(text string) string {
	switch {
	case !colorShape.MatchString(text):
		return ""
	case len(text) == len("#rgb"):
		return string([]byte{'#', text[1], text[1], text[2], text[2], text[3], text[3]})
	}
	return text
}
