package scripting

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// savedVariables is the shape of a keyframe's $variables. Handlers are those that were
// registered after loading, in order.
var savedVariables = document.Object(
	document.Required("scripts", document.AnyObject), // each a savedScript
	document.Required("handlers", document.List(document.Object(
		document.Required("script", document.Text), document.Required("verb", document.Enum("on", "onCommand", "listen", "addSystem")),
		document.Required("type", document.Text), document.Required("node", document.Nat)), 0)),
)

var savedScript = document.Object(
	document.Required("text", document.Text), document.Required("nodes", document.Any),
	document.Optional("replaced", document.List(viewKeyShape, 0)),
)

// A loading is one call of Load.
type loading struct {
	*host
	all      *variables.Loads
	loads    map[*script]*variables.Load
	later    []*subscription // one for each saved handler; attach is nil unless its script is loaded
	current  map[keeper]map[viewKey]currentView
	lost     []*script // whose saved variables lead nowhere
	warnings []string
}

func (h hostVariables) Load(saved value.Value) (commit func(), err error) {
	l := &loading{host: h.host, loads: map[*script]*variables.Load{}, current: map[keeper]map[viewKey]currentView{}}
	if saved.Defined() {
		if err := checkSavedVariables(saved); err != nil {
			return nil, err
		}
	}
	for _, handler := range saved.Get("handlers").Elements() {
		l.later = append(l.later, &subscription{verb: handler.Get("verb").Text(), eventType: handler.Get("type").Text()})
	}
	scripts := l.usable(saved.Get("scripts"))
	if err := l.loadScripts(scripts); err != nil {
		return nil, err
	}
	for i, handler := range saved.Get("handlers").Elements() {
		if err := l.loadHandler(l.later[i], handler, scripts); err != nil {
			return nil, value.Within(err, "handlers", strconv.Itoa(i))
		}
	}
	return l.commit, nil
}

func checkSavedVariables(saved value.Value) error {
	if err := savedVariables.Check(saved); err != nil {
		return err
	}
	for id, script := range saved.Get("scripts").Members() {
		if err := savedScript.Check(script); err != nil {
			return value.Within(err, "scripts", id)
		}
	}
	return nil
}

// usable returns those of the saved scripts that this world has, with the same text.
func (l *loading) usable(scripts value.Value) value.Value {
	var usable []value.Member
	for id, saved := range scripts.Members() {
		switch at := indexOf(l.scripts, id); {
		case at < 0 || l.scripts[at].variables == nil:
			l.warnings = append(l.warnings, fmt.Sprintf("the loaded state has variables of a script %q, which this world lacks or does not save; they are dropped", id))
		case l.scripts[at].textDigest() != saved.Get("text").Text():
			l.startAfresh(id, "its text has changed since the save")
		default:
			usable = append(usable, value.M(id, saved))
		}
	}
	return value.Object(usable...)
}

func (l *loading) startAfresh(id string, reason any) {
	l.warnings = append(l.warnings, fmt.Sprintf("script %q: its variables start afresh, since %v", id, reason))
}

func (l *loading) findViewsHeldAtLoad(scripts value.Value) {
	replaced := map[viewKey]bool{}
	for _, saved := range scripts.Members() {
		for _, key := range saved.Get("replaced").Elements() {
			replaced[parseViewKey(key)] = true
		}
	}
	for _, k := range l.keepers {
		l.current[k] = map[viewKey]currentView{}
	}
	for _, s := range l.scripts {
		if s.variables == nil {
			continue
		}
		for _, c := range s.variables.heldAtLoad() {
			if !replaced[c.viewKey] {
				l.current[s.variables.keeper][c.viewKey] = c
			}
		}
	}
}

// loadScripts resets those that have nothing saved. Scripts may share objects, so when one turns
// out to be lost, all are checked again without it.
func (l *loading) loadScripts(scripts value.Value) error {
	for {
		l.findViewsHeldAtLoad(scripts)
		l.all = &variables.Loads{}
		byVariables := map[*variables.Script]*script{}
		for _, s := range l.scripts {
			if s.variables == nil {
				continue
			}
			nodes := scripts.Get(s.ID).Get("nodes")
			if !nodes.Defined() || slices.Contains(l.lost, s) {
				nodes = value.Array()
			}
			k := s.variables.keeper
			l.loads[s] = l.all.Add(s.variables.Script, nodes, remaker{l, s}, k, l.Limits.Memory/engine.BytesPerValue)
			byVariables[s.variables.Script] = s
		}
		failed, err := l.all.Check()
		if err == nil {
			return nil
		}
		s := byVariables[failed]
		if !errors.Is(err, variables.ErrLost) {
			return value.Within(err, "scripts", s.ID, "nodes")
		}
		l.startAfresh(s.ID, err)
		l.lost = append(l.lost, s)
	}
}

// A remaker is the [variables.Remaker] of one script.
type remaker struct {
	*loading
	script *script
}

func (l remaker) Remake(c *variables.Contents, described value.Value) (variables.Node, error) {
	k := l.script.variables.keeper
	if c.Kind == variables.View {
		if err := viewKeyShape.Check(described.Get("current")); err != nil {
			return nil, value.Within(err, "current")
		}
		key := parseViewKey(described.Get("current"))
		if !value.Identical(l.current[k][key].of, c.Data) {
			l.current[k][key] = currentView{key, c.Data, k.newView(c.Data)}
		}
		return l.current[k][key].view, nil
	}
	if q := described.Get("query"); q.Defined() {
		made, err := k.remakeQuery(q)
		return made, value.Within(err, "query")
	}
	at, ok := described.Get("unsubscribe").Int()
	if !ok || at < -1 || at >= int64(len(l.later)) {
		return nil, value.Mismatch("a query, or the index of the handler to unsubscribe", described)
	}
	if at < 0 {
		return k.remakeUnsubscribe(&subscription{owner: l.script}), nil
	}
	return k.remakeUnsubscribe(l.later[at]), nil
}

// loadHandler skips a handler whose script starts afresh.
func (l *loading) loadHandler(sub *subscription, saved, scripts value.Value) error {
	id := saved.Get("script").Text()
	if !scripts.Get(id).Defined() {
		return nil
	}
	owner := l.scripts[indexOf(l.scripts, id)]
	if slices.Contains(l.lost, owner) {
		return nil
	}
	handler, err := l.loads[owner].Node(saved.Get("node"))
	if err != nil {
		return value.Within(err, "node")
	}
	sub.owner = owner
	return owner.variables.keeper.remakeHandler(sub, handler)
}

func (l *loading) commit() {
	if l.module != nil {
		l.module.loaded = true
	}
	l.all.Commit()
	for _, k := range l.keepers {
		k.setCurrentViews(slices.Collect(maps.Values(l.current[k]))) //dmath:allow they go into a map again
	}
	l.setLaterSubscriptions(slices.DeleteFunc(l.later, func(sub *subscription) bool { return sub.attach == nil }))
	for _, warning := range l.warnings {
		l.world.Warn(warning)
	}
}
