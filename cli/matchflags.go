package cli

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/value"
)

const (
	longestLatency = 10 * time.Second
	longestDrop    = time.Minute
)

// A latency is a flag.
type latency time.Duration

func (l *latency) String() string { return time.Duration(*l).String() }
func (*latency) Type() string     { return "duration" }

func (l *latency) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 || d > longestLatency {
		return fmt.Errorf("expected a time with its unit, such as 120ms, from 0 to %v", longestLatency)
	}
	*l = latency(d)
	return nil
}

// A lossRate is a flag, written in percent and kept in millionths.
type lossRate int

func (l *lossRate) String() string { return strconv.FormatFloat(float64(*l)/1e4, 'f', -1, 64) + "%" }
func (*lossRate) Type() string     { return "PERCENT" }

func (l *lossRate) Set(text string) error {
	digits, marked := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(digits, 64)
	millionths := math.Round(percent * 1e4)
	switch {
	case err != nil || math.IsNaN(percent) || percent < 0 || !marked && percent != 0:
		return errors.New("expected a percentage with its sign, such as 2% or 0.5%")
	case millionths >= 1e6:
		return errors.New("expected less than 100%, or no packet would arrive; --drop cuts a connection")
	}
	*l = lossRate(millionths)
	return nil
}

// mishaps is the flag SEAT@TICK, which may be repeated. One that lasts may end in :DURATION.
type mishaps struct {
	lasts bool
	list  []netsim.Mishap
	texts []string
}

func (m *mishaps) String() string     { return strings.Join(m.texts, " ") }
func (*mishaps) Type() string         { return "SEAT@TICK" }
func (m *mishaps) GetSlice() []string { return m.texts }

func (m *mishaps) Set(text string) error {
	seat, when, _ := strings.Cut(text, "@")
	length := "1s"
	if before, after, found := strings.Cut(when, ":"); found && m.lasts {
		when, length = before, after
	}
	tick, badTick := strconv.ParseUint(when, 10, 53)
	lasts, badLength := time.ParseDuration(length)
	switch {
	case seat == "" || badTick != nil || tick == 0:
		return errors.New("expected a seat and a tick above 0, such as p2@90")
	case badLength != nil || lasts <= 0 || lasts > longestDrop:
		return fmt.Errorf("expected a time of up to %v after the colon, such as p2@90:2s", longestDrop)
	}
	m.list, m.texts = append(m.list, netsim.Mishap{Seat: seat, Tick: int64(tick), For: lasts}), append(m.texts, text)
	return nil
}

// givenFlags returns the flags of a command line, but for some, as a shell would take them.
func givenFlags(flags *pflag.FlagSet, but ...string) (words []string) {
	flags.Visit(func(f *pflag.Flag) {
		if slices.Contains(but, f.Name) {
			return
		}
		texts := []string{f.Value.String()}
		switch v := f.Value.(type) {
		case interface{ GetSlice() []string }:
			texts = v.GetSlice()
		case *seedFlag:
			texts[0] = value.Value(*v).String()
		}
		for _, text := range texts {
			if f.NoOptDefVal == "" {
				words = append(words, "--"+f.Name, shellWord(text))
			} else if text == f.NoOptDefVal {
				words = append(words, "--"+f.Name)
			}
		}
	})
	return words
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:=@%+,-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
