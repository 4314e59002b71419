package viewer

import (
	"maps"
	"net/http"
	"slices"

	"github.com/molen-sim/molen/internal/art"
)

// serveImage answers from what the games have loaded, and reads no disk.
func (v *Viewer) serveImage(w http.ResponseWriter, r *http.Request) {
	f := v.image(r.PathValue("key"))
	if f == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	_, _ = w.Write(f.Content()) // the page may have gone
}

func (v *Viewer) image(key string) *art.File {
	v.mu.Lock()
	defer v.mu.Unlock()
	games := []Game{v.game}
	for _, r := range v.runs {
		games = append(games, r.source.Game)
	}
	for _, game := range games {
		if game.Art == nil {
			continue
		}
		for _, f := range slices.AppendSeq(slices.Collect(maps.Values(game.Art.Files)), maps.Values(game.Art.Materials)) {
			if f != nil && f.Key == key && f.Width > 0 {
				return f
			}
		}
	}
	return nil
}

func (v *Viewer) notifyOfArt(game Game) {
	if game.Art != nil {
		for _, problem := range game.Art.Problems {
			v.notify(problem)
		}
	}
}
