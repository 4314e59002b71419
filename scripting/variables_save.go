package scripting

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// textDigest covers the code and the imports of s. Unlike its digest, it leaves out the config.
func (s *compiledScript) textDigest() string {
	parts := []value.Value{value.String(s.code.Written)}
	for _, i := range s.code.Imports {
		parts = append(parts, value.String(i.Text))
	}
	for _, m := range s.code.Modules {
		if m.BuiltIn { // saves name its functions by their places
			parts = append(parts, value.String(m.Written))
		}
	}
	return value.Digest(value.Array(parts...))
}

// A saving is one call of Save. It is the [variables.Host] of each script in turn.
type saving struct {
	*host
	later   []*subscription
	keeper  keeper
	current map[variables.Node]viewKey // the keeper's current views

	replaced map[*script]value.Value // see replacedViews
}

// Save returns an object of the shape savedVariables.
func (h hostVariables) Save() (value.Value, error) {
	w := &saving{host: h.host, later: h.laterSubscriptions(), replaced: map[*script]value.Value{}}
	var kept []*script
	var saves []*variables.Saved
	for _, s := range h.scripts {
		if s.variables == nil {
			continue
		}
		saved, err := w.save(s)
		if err != nil {
			return value.Value{}, fmt.Errorf("script %q: %w", s.ID, err)
		}
		kept, saves = append(kept, s), append(saves, saved)
	}
	if err := variables.MarkShared(saves); err != nil {
		return value.Value{}, err
	}
	var scripts []value.Member
	handlers := make([]value.Value, len(w.later))
	for k, s := range kept {
		saved := saves[k]
		for i, sub := range w.later {
			if sub.owner == s {
				handlers[i] = value.Object(value.M("script", value.String(s.ID)), value.M("verb", value.String(sub.verb)),
					value.M("type", value.String(sub.eventType)), value.M("node", value.Int(saved.Handlers[0])))
				saved.Handlers = saved.Handlers[1:]
			}
		}
		if nodes, replaced := saved.Nodes(), w.replaced[s]; nodes.Len() > 0 || replaced.Defined() {
			scripts = append(scripts, value.M(s.ID, value.Object(
				value.M("text", value.String(s.textDigest())), value.M("nodes", nodes), value.M("replaced", replaced))))
		}
	}
	if len(scripts) == 0 {
		return value.Value{}, nil
	}
	return value.Object(value.M("scripts", value.Object(scripts...)), value.M("handlers", value.Array(handlers...))), nil
}

func (w *saving) save(s *script) (*variables.Saved, error) {
	if !w.mayDiffer(s) {
		return s.variables.Unchanged(), nil
	}
	w.turnTo(s.variables.keeper)
	saved, err := s.variables.Save(w.laterHandlers(s), w)
	if err == nil {
		w.replaced[s] = w.replacedViews(s, saved)
	}
	return saved, err
}

func (w *saving) turnTo(k keeper) {
	if w.keeper == k {
		return
	}
	w.keeper, w.current = k, map[variables.Node]viewKey{}
	for _, c := range k.currentViews() {
		w.current[c.view] = c.viewKey
	}
}

// replacedViews lists the views that s has held since loading and that are no longer current.
// It returns undefined if there are none.
func (w *saving) replacedViews(s *script, saved *variables.Saved) value.Value {
	var keys []value.Value
	for _, c := range s.variables.heldAtLoad() {
		if _, current := w.current[c.view]; !current && saved.Reaches(c.view) {
			keys = append(keys, c.json())
		}
	}
	if keys == nil {
		return value.Value{}
	}
	return value.Array(keys...)
}

func (w *saving) Describe(n variables.Node, c *variables.Contents) value.Value {
	key, current := w.current[n]
	switch {
	case current:
		return value.Object(value.M("current", key.json()))
	case c.Query != nil:
		return value.Object(value.M("query", w.keeper.describeQuery(c.Query)))
	case c.Kind == variables.Native && (c.Label == "" || c.Label == "unsubscribe"): // all others are made before loading
		at := slices.IndexFunc(w.later, func(sub *subscription) bool { return sub.unsubscribe == n })
		return value.Object(value.M("unsubscribe", value.Int(at))) // -1 once it has been called
	}
	return value.Value{}
}
