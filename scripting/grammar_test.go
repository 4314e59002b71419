package scripting

import (
	_ "embed"
	"math/rand/v2"

	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/molen-sim/molen/internal/must"
)

// These are embedded for the cross-check, whose targets may have no files.
var (
	//go:embed testdata/grammar.txt
	grammarText string
	//go:embed testdata/builtins.txt
	builtinsText string
)

// A rule is one of testdata/grammar.txt, whose head describes them.
type rule struct {
	nests   bool
	choices []*choice // each as often as its weight
}

// A choice is texts with a rule between each two.
type choice struct {
	texts      []string
	rules      []*rule
	unsaveable bool
}

var grammar = sync.OnceValue(func() map[string]*rule {
	rules := map[string]*rule{}
	named := func(name string) *rule {
		if rules[name] == nil {
			rules[name] = &rule{}
		}
		return rules[name]
	}
	reference := regexp.MustCompile(`@[a-zA-Z]+`)
	var current *rule
	for line := range strings.Lines(grammarText + builtinRules()) {
		if name, mark, ok := strings.Cut(line, ":"); ok && line[0] != '\t' && line[0] != '#' {
			current = named(name)
			current.nests = strings.Contains(mark, "nests")
		}
		if line[0] != '\t' {
			continue
		}
		for text := range strings.SplitSeq(strings.TrimSpace(line), " ¦ ") {
			c, weight := &choice{}, 1
			if times, rest, ok := strings.Cut(text, "× "); ok {
				weight, text = must.Get(strconv.Atoi(times)), rest
			}
			text, c.unsaveable = strings.CutPrefix(text, "unsaveable ")
			c.texts = reference.Split(text, -1)
			for _, name := range reference.FindAllString(text, -1) {
				c.rules = append(c.rules, named(name[1:]))
			}
			current.choices = append(current.choices, slices.Repeat([]*choice{c}, weight)...)
		}
	}
	for name, r := range rules {
		if len(r.choices) == 0 {
			panic("testdata/grammar.txt has no rule " + name)
		}
	}
	return rules
})

// listedBuiltins returns the members that testdata/builtins.txt has for each path, without symbols.
func listedBuiltins() map[string][]string {
	listed := map[string][]string{}
	for line := range strings.Lines(builtinsText) {
		path, names, _ := strings.Cut(line, ":")
		listed[path] = slices.DeleteFunc(strings.Fields(names), func(name string) bool { return name[0] == '@' })
	}
	return listed
}

// builtinRules returns a rule for the members of each built-in, but for constants and for
// those that send a script to goja.
func builtinRules() string {
	left := regexp.MustCompile(`^(__|[A-Z]|define|getOwnProperty|setPrototypeOf)`)
	var text strings.Builder
	for path, names := range listedBuiltins() {
		if names = slices.DeleteFunc(names, left.MatchString); len(names) > 0 {
			owner, isMethod := strings.CutSuffix(path, ".prototype")
			text.WriteString(owner + map[bool]string{true: "Method", false: "Static"}[isMethod] + ":\n\t" + strings.Join(names, " ¦ ") + "\n")
		}
	}
	return text.String()
}

// A phrase is the choices that make a piece of text.
type phrase struct {
	rule   *rule
	choice *choice
	parts  []*phrase
	breaks bool // it gets a line of its own, where the syntax allows
}

// A generator makes random phrases. With no source of randomness, it makes the simplest.
type generator struct {
	random   *rand.Rand
	saveable bool
}

func (g generator) phrase(r *rule, depth int) *phrase {
	const deepest = 5
	p := &phrase{rule: r, choice: r.choices[0]}
	if g.random != nil {
		p.breaks = g.random.IntN(3) == 0
		if !r.nests || g.random.IntN(deepest) >= depth {
			p.choice = r.choices[g.random.IntN(len(r.choices))]
		}
	}
	if p.choice.unsaveable && g.saveable {
		return g.phrase(r, depth)
	}
	if r.nests {
		depth += 2 - min(depth, 1)
	}
	for _, inner := range p.choice.rules {
		p.parts = append(p.parts, g.phrase(inner, depth))
	}
	return p
}

func (p *phrase) appendTo(text []byte) []byte {
	for i, part := range p.parts {
		text = append(text, p.choice.texts[i]...)
		if n := len(text); part.breaks && n > 1 && (text[n-1] == '(' || text[n-1] == '[' || text[n-1] == ' ' && strings.IndexByte(",;{=?:+*&|", text[n-2]) >= 0) {
			text = append(text, '\n')
		}
		text = part.appendTo(text)
		if next := p.choice.texts[i+1]; part.breaks && next != "" && strings.IndexByte(".[)", next[0]) >= 0 {
			text = append(text, '\n')
		}
	}
	return append(text, p.choice.texts[len(p.parts)]...)
}

func (p *phrase) String() string { return string(p.appendTo(nil)) }

// within returns the outermost phrases of a rule inside p.
func (p *phrase) within(r *rule) (found []*phrase) {
	for _, part := range p.parts {
		if part.rule == r {
			found = append(found, part)
		} else {
			found = append(found, part.within(r)...)
		}
	}
	return found
}

// shrink makes p as short as it can while the failure stays.
func (p *phrase) shrink(fails func() bool) {
	for shrunk := true; shrunk; {
		shrunk = false
		was := *p
		for _, other := range append([]*phrase{generator{}.phrase(p.rule, 0)}, p.within(p.rule)...) {
			if len(other.String()) >= len(was.String()) {
				continue
			}
			*p = *other
			if shrunk = fails(); shrunk {
				break
			}
			*p = was
		}
	}
	for _, part := range p.parts {
		part.shrink(fails)
	}
}
