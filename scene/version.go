package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// Version returns the game's own version, or "". A nil project has none.
func (p *Project) Version() string {
	if p == nil {
		return ""
	}
	return p.doc.Get("version").Text()
}

// checkMigrations flags what is wrong with a project's migrations whatever a
// scene's plugins may add to them.
func checkMigrations(project *source) {
	first := map[string]int{}
	for i, m := range project.Get("migrations").Elements() {
		from, index := m.Get("from").Text(), strconv.Itoa(i)
		switch at, taken := first[from]; {
		case taken:
			project.flag(fmt.Errorf("/migrations/%d already leads from this version", at), "migrations", index, "from")
		case from == m.Get("to").Text():
			project.flag(value.Mismatch(`another version than "from"`, m.Get("to")), "migrations", index, "to")
		default:
			first[from] = i
		}
	}
}

// migrations compiles the project's migrations, for a scene with these plugins.
func (l *loader) migrations(used []kernel.Plugin, opts scripting.Options) (list []kernel.Migration, err error) {
	if l.project == nil || l.project.doc.Get("migrations").Len() == 0 {
		return nil, nil
	}
	doc := l.project.doc
	var scripts []scripting.Script
	var scripted []int
	for i, m := range doc.Get("migrations").Elements() {
		list = append(list, kernel.Migration{From: m.Get("from").Text(), To: m.Get("to").Text()})
		if file := m.Get("path"); file.Defined() {
			s := scripting.Script{ID: "migration to " + list[i].To}
			if slices.ContainsFunc(scripts, func(other scripting.Script) bool { return other.ID == s.ID }) {
				s.ID += " from " + list[i].From
			}
			doc.flag(l.readScript(&s, doc.file, file.Text()), "migrations", strconv.Itoa(i), "path")
			scripts, scripted = append(scripts, s), append(scripted, i)
		}
	}
	checkRoutes(doc, list, used)
	if err := l.report(doc); err != nil {
		return nil, err
	}
	program, err := scripting.Compile(scripts, l.completed(opts))
	if err != nil {
		return nil, l.naming(doc.file, err)
	}
	for i, s := range scripts {
		list[scripted[i]].Run = program.Migration(s.ID, l.Console)
	}
	return list, nil
}

// checkRoutes flags the first migration whose saves would never reach the game's
// version, so that the studio learns of it before a player does.
func checkRoutes(project *source, own []kernel.Migration, used []kernel.Plugin) {
	version, next := project.Get("version").Text(), map[string]string{}
	for _, p := range append([]kernel.Plugin{{Migrations: own}}, used...) {
		version = cmp.Or(version, p.Version)
		for _, m := range p.Migrations {
			next[m.From] = m.To
		}
	}
	if version == "" {
		project.flag(errors.New(`migrations need a "version" to lead to`), "migrations")
		return
	}
	arrives := map[string]bool{version: true}
	if i := slices.IndexFunc(own, func(m kernel.Migration) bool { return m.From == version }); i >= 0 {
		project.flag(&value.Error{
			Message: "saves of the game's own version never migrate", Hint: `raise "version" if the game has moved on`,
		}, "migrations", strconv.Itoa(i), "from")
		return
	}
	for i, m := range own {
		way := []string{m.From}
		for at := m.To; !arrives[at]; at = next[at] {
			if _, leadsOn := next[at]; !leadsOn || len(way) > len(next) {
				problem := fmt.Errorf("no migration leads on from %q to the game's version, %q", at, version)
				project.flag(problem, "migrations", strconv.Itoa(i), "to")
				return
			}
			way = append(way, at)
		}
		for _, at := range way {
			arrives[at] = true
		}
	}
}
