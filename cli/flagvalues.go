package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/render"
	"github.com/molen-sim/molen/value"
)

// A number is a flag that, unlike pflag's integers, does not read 010 as 8.
type number[N int | int64] struct {
	to          *N
	least, most int64
}

func (n number[N]) String() string { return fmt.Sprint(*n.to) }
func (number[N]) Type() string     { return "N" }

func (n number[N]) Set(text string) error {
	got, err := strconv.ParseInt(text, 10, 64)
	whole := err == nil
	if !whole { // 30.0 and 1e3 will do, as in a document
		parsed, _ := value.Parse(text)
		got, whole = parsed.Int()
	}
	switch {
	case whole && n.least <= got && got <= n.most && int64(N(got)) == got:
		*n.to = N(got)
		return nil
	case n.most >= value.MaxInteger && got < math.MaxInt32:
		return fmt.Errorf("expected a whole number of at least %d", n.least)
	}
	return fmt.Errorf("expected a whole number from %d to %d", n.least, n.most)
}

// A fileName is a flag that cannot be empty: --assert "$UNSET" must not pass.
type fileName string

func (f *fileName) String() string { return string(*f) }
func (f *fileName) Type() string   { return "FILE" }

func (f *fileName) Set(text string) error {
	if text == "" {
		return errors.New("expected a name")
	}
	*f = fileName(text)
	return nil
}

// fileNames is a [fileName] that may be repeated.
type fileNames []string

func (f *fileNames) String() string { return strings.Join(*f, " ") }
func (f *fileNames) Type() string   { return "FILE" }

func (f *fileNames) Set(text string) error {
	*f = append(*f, text)
	return new(fileName).Set(text)
}

// GetSlice tells cobra to offer the flag again.
func (f *fileNames) GetSlice() []string { return *f }

// A setupFile joins the overlays, so that whatever notes or packs those has it too.
type setupFile struct{ overlays *[]string }

func (setupFile) String() string { return "" }
func (setupFile) Type() string   { return "FILE" }

func (f setupFile) Set(text string) error {
	if !strings.HasSuffix(text, ".mjs") && !strings.HasSuffix(text, ".js") && !strings.HasSuffix(text, ".ts") {
		return errors.New("expected a file that ends in .mjs, .js or .ts")
	}
	return (*fileNames)(f.overlays).Set(text)
}

// A seedFlag is a number or a quoted string as JSON has them, or else the text.
type seedFlag value.Value

func (f *seedFlag) String() string { return value.Value(*f).Text() }
func (f *seedFlag) Type() string   { return "SEED" }

func (f *seedFlag) Set(text string) error {
	parsed, err := value.Parse(text)
	switch {
	case text == "":
		return errors.New("expected a number or some text")
	case err != nil || parsed.Kind() != value.KindNumber && parsed.Kind() != value.KindString:
		parsed = value.String(text)
	case max(parsed.Float(), -parsed.Float()) > value.MaxInteger:
		return fmt.Errorf(`a number this large would be rounded; give it as text, in quotes: '"%s"'`, text)
	}
	*f = seedFlag(parsed)
	return nil
}

// A seedRange is the flag FIRST..LAST, or one whole number.
type seedRange struct{ first, count int64 }

func (r *seedRange) Type() string { return "FIRST..LAST" }

func (r *seedRange) String() string {
	if r.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d..%d", r.first, r.first+r.count-1)
}

func (r *seedRange) Set(text string) error {
	before, after, isRange := strings.Cut(text, "..")
	if !isRange {
		after = before
	}
	first, errFirst := strconv.ParseInt(before, 10, 64)
	last, errLast := strconv.ParseInt(after, 10, 64)
	if errFirst != nil || errLast != nil || first > last || first < -value.MaxInteger || last > value.MaxInteger {
		return errors.New("expected two whole numbers below 2^53, the lesser first, such as 1..1000")
	}
	*r = seedRange{first, last - first + 1}
	return nil
}

// A shard is the flag I/N. Its zero value is the whole suite.
type shard struct{ index, count int }

func (s *shard) Type() string { return "I/N" }

func (s *shard) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

func (s *shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(before)
	count, errCount := strconv.Atoi(after)
	if errIndex != nil || errCount != nil || index < 1 || index > count {
		return errors.New("expected I/N with I from 1 to N, such as 1/4")
	}
	*s = shard{index, count}
	return nil
}

// of deals the files out in turn, which spreads a folder of slow ones evenly.
func (s shard) of(files []string) (mine []string) {
	for i, file := range files {
		if s.count == 0 || i%s.count == s.index-1 {
			mine = append(mine, file)
		}
	}
	return mine
}

// A tickSpan is a flag: N, which starts at 0, or FIRST..LAST.
type tickSpan struct {
	first, last   int64
	given, ranged bool
}

func (*tickSpan) String() string { return "" }
func (*tickSpan) Type() string   { return "N" }

func (t *tickSpan) Set(text string) error {
	from, to, ranged := strings.Cut(text, "..")
	if !ranged {
		from, to = "0", text
	}
	first, badFirst := strconv.ParseUint(from, 10, 53)
	last, badLast := strconv.ParseUint(to, 10, 53)
	if badFirst != nil || badLast != nil || first > last {
		return errors.New("expected a whole number such as 120, or a rising range such as 60..120")
	}
	*t = tickSpan{int64(first), int64(last), true, ranged}
	return nil
}

// A pictureSize is a flag.
type pictureSize struct{ width, height int }

func (p *pictureSize) String() string { return fmt.Sprintf("%dx%d", p.width, p.height) }
func (*pictureSize) Type() string     { return "WxH" }

func (p *pictureSize) Set(text string) error {
	across, down, _ := strings.Cut(text, "x")
	width, badWidth := strconv.Atoi(across)
	height, badHeight := strconv.Atoi(down)
	if badWidth != nil || badHeight != nil || min(width, height) < 1 || max(width, height) > render.MaxSide {
		return fmt.Errorf("expected a size such as 320x200, with 1 to %d pixels each way", render.MaxSide)
	}
	*p = pictureSize{width, height}
	return nil
}
