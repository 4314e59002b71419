package scene

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// HUD returns the scene's hud, or nil if it has none. A view feed finds it by itself.
func (s *Scene) HUD() *hud.Block { return s.view.hud }

// readHUD flags what is miswritten in the scene's hud.
func readHUD(doc *source) *hud.Block {
	block, issues := hud.Parse(doc.Get("hud"))
	for _, issue := range issues {
		doc.flag(issue, "hud")
	}
	return block
}

// checkHUD checks the names in the hud. Scripts may make entities, so it comes after they are read.
func (l *loader) checkHUD(doc *source, v *vocabulary, entities *entitySet, sources assertion.Sources) error {
	if l.hud == nil {
		return nil
	}
	declarations := doc.Get("components")
	if l.project != nil {
		declarations = value.Merge(value.Object(), l.project.doc.Get("components"))
		for name, declaration := range doc.Get("components").Members() {
			declarations = declarations.With(value.M(name, declaration))
		}
	}
	starting := make([]assertion.Entity, len(entities.entities))
	for i, e := range entities.entities {
		starting[i] = assertion.Entity{ID: e.id, Components: e.components}
	}
	kernel.Provide(v.checker, assertion.NewChecker(v.checker, sources, declarations, starting))
	l.hud.Check(v.checker, func(place []string, problem string, certain bool) {
		place = append([]string{"hud"}, place...)
		if certain {
			doc.flag(errors.New(problem), place...)
		} else {
			v.config.Warn(fmt.Sprintf("%s: %s", value.FormatPath(place), problem))
		}
	})
	return l.report(doc)
}
