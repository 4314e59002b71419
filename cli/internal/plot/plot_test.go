package plot

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"
)

// texts returns what a drawing says, once it has proved well formed.
func texts(t *testing.T, svg []byte) []string {
	t.Helper()
	var page struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(svg, &page); err != nil || strings.Contains(string(svg), "NaN") || strings.Contains(string(svg), "Inf") {
		t.Fatalf("%v in\n%s", err, svg)
	}
	return page.Texts
}

func TestAnHourIsSmallAndKeepsItsSpike(t *testing.T) {
	var s Series
	for tick := range int64(216000) {
		p := Sample{Tick: tick}
		if tick == 100001 {
			p.Name, p.Distance = "spike", 50
		} else if tick >= 777 {
			p.Name, p.Distance = "ball.x", float64(1e-12*float64(tick%5))
		}
		s.Add(p)
	}
	svg := s.SVG("a", "b", 777)
	if len(svg) > 32<<10 || len(s.columns) > columns || s.columns[100001>>s.shift].distance != 50 {
		t.Errorf("%d bytes from %d columns, or the spike is lost", len(svg), len(s.columns))
	}
	for _, want := range []string{"first differs at tick 777: ball.x, 2e-12 apart", "largest at tick 100001: spike, 50 apart", "1e-12", "200000"} {
		if got := texts(t, svg); !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestAwkwardSeries(t *testing.T) {
	for want, samples := range map[string][]Sample{
		"no number differs":                              {{5, "door.label", 0}},
		"largest at tick 0: x, 1.8e+308 apart":           {{1 << 52, "x", 5e-324}, {0, "x", math.MaxFloat64}},
		`largest at tick 5: </text><b>&"\u001b, 1 apart`: {{5, "</text><b>&\"\x1b", 1}},
	} {
		var s Series
		for _, p := range samples {
			s.Add(p)
		}
		if got := texts(t, s.SVG("<a>\xff", "b\uffff", 5)); !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}
