package scene

import (
	"slices"
	"sync"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/scripting"
)

// sources returns the text in which assertions look for the game's names. Call it
// once the scripts are compiled, since that reads what they import.
func (l *loader) sources(doc *source, types *registry, scripts []scripting.Script, v *vocabulary) assertion.Sources {
	code, scene := slices.Clone(l.codeTexts), doc.Value
	return assertion.Sources{Complete: !v.hasGameCode, Texts: sync.OnceValue(func() []string {
		texts := append(code, scene.String())
		if types != nil {
			texts = append(texts, types.summary().String())
		}
		for _, s := range scripts {
			if s.Config.Defined() {
				texts = append(texts, s.Config.String())
			}
		}
		return texts
	})}
}
