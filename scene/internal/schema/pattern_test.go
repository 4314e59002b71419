package schema_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/molen-sim/molen/value"
)

func quoted(text string) string { return value.String(text).String() }

func TestPatternsMeanWhatTheyDoInJavaScript(t *testing.T) {
	for _, c := range []struct{ pattern, matching, other string }{
		{`^\d+(\.\d+)?$`, "3.14", "3."},
		{`^\p{L}+$`, "Zoë", "Zo3"},
		{`^[\p{Lu}\u{1F98A}]$`, "🦊", "p"},
		{`^([a-z]+-)*[a-z]+$`, "red-fox-cub", "red--fox"},
		{`^(a+)+$`, strings.Repeat("a", 4000), "aab"},
		{`^.$`, "🦊", "ab"},
		// These are not valid with the flag u, or not standard.
		{`^[\w-.]+🦊?$`, "a-b.c🦊", "a b"},
		{`^a\-b\_$`, "a-b_", "ab"},
		{`(?i)^fox$`, "FOX", "dog"},
	} {
		s := compile(t, `{"pattern":`+quoted(c.pattern)+`}`)
		if err := s.CheckPayload(value.String(c.matching)); err != nil {
			t.Errorf("%s: %v", c.pattern, err)
		}
		if err := s.CheckPayload(value.String(c.other)); !strings.Contains(fmt.Sprint(err), "expected a match") {
			t.Errorf("%s on %q: got %v", c.pattern, c.other, err)
		}
	}
}

func TestASlowMatchIsRefusedWhereverThePatternStands(t *testing.T) {
	const exponential, cubic = `^(\w|\w\w)+$`, `^\w+\s*\w+\s*\w+$`
	short, long := quoted(strings.Repeat("a", 36)+"!"), quoted(strings.Repeat("a", 4000)+"!")
	slow := `{"pattern":` + quoted(exponential) + `}`
	for _, c := range []struct{ schema, data, want string }{
		{`{"properties":{"name":` + slow + `}}`, `{"name":` + short + `}`, "name: matching " + exponential + " takes the value past the limit of 1001312 moves"},
		{`{"items":{"pattern":` + quoted(cubic) + `}}`, `["abc",` + long + `]`, "1: matching " + cubic},
		{`{"not":` + slow + `}`, short, "matching "},
		{`{"if":` + slow + `,"then":true}`, short, "matching "},
		{`{"propertyNames":` + slow + `}`, `{` + short + `:1}`, "matching "},
		{`{"patternProperties":{` + quoted(exponential) + `:true}}`, `{` + short + `:1}`, "matching "},
		{`{"pattern":"(?i)^(A|AA)+$"}`, short, "matching "},
		// Each of these is within the limit, and all together are not.
		{`{"items":{"not":` + slow + `}}`, `[` + strings.Repeat(`"aaaaaaaaaaaaaaaa!",`, 200) + `""]`, "matching "},
	} {
		if got := fmt.Sprint(compile(t, c.schema).CheckPayload(value.MustParse(c.data))); !strings.Contains(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", c.schema, got, c.want)
		}
	}
}

func TestGoroutinesShareAPatternAndStopAtOnePlace(t *testing.T) {
	s := compile(t, `{"additionalProperties":{"not":{"pattern":"^(\\w|\\w\\w)+$"}}}`)
	var members []value.Member
	for i := range 20 {
		members = append(members, value.M(fmt.Sprint("k", i), value.String(strings.Repeat("a", 20)+"!")))
	}
	var texts [3]string
	var all sync.WaitGroup
	for i := range texts {
		all.Go(func() { texts[i] = fmt.Sprint(s.Check(value.Object(members...))) })
	}
	all.Wait()
	for _, text := range texts {
		if !strings.HasPrefix(text, "k10: matching") {
			t.Errorf("got %s", text)
		}
	}
}
