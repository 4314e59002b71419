package plot

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/document"
)

const (
	ink, grid      = "#24292f", "#d8dee4"
	blue, red      = "#0b62c4", "#c4281b"
	amber          = "#a86a00"
	nameCharacters = 48
)

type drawing struct {
	bytes.Buffer
	scale
}

// SVG draws the series of two named runs. FirstTick is the first that differs,
// which a sample need not show, or negative if none does.
func (s *Series) SVG(first, second string, firstTick int64) []byte {
	d := &drawing{scale: s.scale()}
	title := shortened(first, 40) + " against " + shortened(second, 40)
	d.tag(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="Helvetica, Arial, 'DejaVu Sans', sans-serif" font-size="13">`, width, height)
	d.tag(`<title>%s</title>`, escaped(title))
	d.tag(`<rect width="%d" height="%d" fill="#fff"/>`, width, height)
	d.text(left, 32, ink, `font-size="16" font-weight="bold"`, title)
	d.axes(s)
	d.curve(s)
	d.landmarks(s, firstTick)
	d.tag(`</svg>`)
	return d.Bytes()
}

func (d *drawing) axes(s *Series) {
	for power := d.low; s.peak.Distance > 0 && power <= d.high; power += d.decades {
		y, label := d.y(float64(power)), "1e"+strconv.FormatInt(power, 10)
		if -3 <= power && power <= 3 {
			label = fmt.Sprintf("%.4g", dmath.Pow(10, float64(power)))
		}
		d.tag(`<path d="M%d %.1fH%d" stroke="%s"/>`, left, y, right, grid)
		d.text(left-8, y+4, ink, `text-anchor="end"`, label)
	}
	step := roundStep(d.to-d.from, 8)
	for tick := (d.from + step - 1) / step * step; tick <= d.to; tick += step {
		d.tag(`<path d="M%.1f %dV%d" stroke="%s"/>`, d.x(tick), top, bottom+5, grid)
		d.text(d.x(tick), bottom+22, ink, `text-anchor="middle"`, strconv.FormatInt(tick, 10))
	}
	d.tag(`<path d="M%d %dV%dH%d" fill="none" stroke="%s"/>`, left, top, bottom, right, ink)
	label := "tick"
	if s.shift > 0 {
		label = fmt.Sprintf("tick (each point is the largest of %d)", int64(1)<<s.shift)
	}
	d.text((left+right)/2, bottom+46, ink, `text-anchor="middle"`, label)
	d.text(-(top+bottom)/2, 26, ink, `text-anchor="middle" transform="rotate(-90)"`, "largest difference (log scale)")
}

// curve lifts the pen where the runs agree, since a log scale has no zero.
func (d *drawing) curve(s *Series) {
	var line, marks []byte
	for at := s.from >> s.shift; at <= s.to>>s.shift; at++ {
		// A column stands at its last tick, so never before a difference began.
		c, x := s.columns[at], d.x(min((at+1)<<s.shift-1, s.to))
		if c.unsized {
			marks = fmt.Appendf(marks, "M%.1f %dv-8", x, bottom)
		}
		if c.distance == 0 {
			continue
		}
		y := d.y(dmath.Log10(c.distance))
		if s.columns[at-1].distance == 0 {
			line = fmt.Appendf(line, "M%.1f %.1f", x, y) // with the next, a dot at least
		}
		line = fmt.Appendf(line, "L%.1f %.1f", x, y)
	}
	if line != nil {
		d.tag(`<path d="%s" fill="none" stroke="%s" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/>`, line, blue)
	}
	if marks != nil {
		d.tag(`<path d="%s" stroke="%s" stroke-width="2"/>`, marks, amber)
		d.text(left, bottom+72, amber, "", "Marks on the axis: what differs there has no size, such as a text or a missing entity.")
	}
}

func (d *drawing) landmarks(s *Series, firstTick int64) {
	if firstTick < 0 {
		d.text(left, 58, ink, "", "no differences")
		return
	}
	caption := fmt.Sprintf("first differs at tick %d", firstTick)
	if s.first.Name != "" && s.first.Tick == firstTick {
		caption += ": " + s.first.describe()
	}
	d.text(left, 58, red, "", caption)
	d.tag(`<path d="M%.1f %dV%d" stroke="%s" stroke-dasharray="5 4"/>`, d.x(firstTick), top-8, bottom, red)
	if s.peak.Distance == 0 {
		d.text(left, 78, ink, "", "no number differs")
		return
	}
	d.text(left, 78, blue, "", fmt.Sprintf("largest at tick %d: %s", s.peak.Tick, s.peak.describe()))
	d.tag(`<circle cx="%.1f" cy="%.1f" r="4" fill="%s"/>`, d.x(s.peak.Tick), d.y(dmath.Log10(s.peak.Distance)), blue)
}

func (p Sample) describe() string {
	if p.Distance == 0 {
		return shortened(p.Name, nameCharacters)
	}
	return fmt.Sprintf("%s, %.3g apart", shortened(p.Name, nameCharacters), p.Distance)
}

func (d *drawing) tag(format string, args ...any) { fmt.Fprintf(d, format+"\n", args...) }

func (d *drawing) text(x, y float64, colour, attributes, text string) {
	d.tag(`<text x="%.1f" y="%.1f" fill="%s" %s>%s</text>`, x, y, colour, attributes, escaped(text))
}

func escaped(text string) []byte {
	var out bytes.Buffer
	_ = xml.EscapeText(&out, []byte(text)) // a buffer cannot fail
	return out.Bytes()
}

// shortened keeps the end of a name, which tells most about a path.
func shortened(name string, limit int) string {
	characters := []rune(document.Escape(name))
	if len(characters) > limit {
		return "…" + string(characters[len(characters)-limit+1:])
	}
	return string(characters)
}
