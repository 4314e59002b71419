package viewer

import "net/http"

// serveImage answers from what the games have loaded, and reads no disk.
func (v *Viewer) serveImage(w http.ResponseWriter, r *http.Request) {
	data := v.image(r.PathValue("key"))
	if data == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	_, _ = w.Write(data) // the page may have gone
}

func (v *Viewer) image(key string) []byte {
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
		for _, f := range game.Art.Files {
			if f.Key == key && f.Width > 0 {
				return f.Data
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
