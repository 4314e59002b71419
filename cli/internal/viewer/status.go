package viewer

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
)

// A Problem is a kind of trouble that the page shows for as long as it lasts.
type Problem int

// The kinds, in the order that they are shown.
const (
	ProblemLoading  Problem = iota // the files have a mistake
	ProblemWatching                // saved files are no longer noticed
	problemApplying                // the files load, but the run cannot take them
	problemKeeping                 // play does not reach the disk
	problemKinds
)

// SetProblem replaces the text of a problem. With "", it is over.
func (v *Viewer) SetProblem(kind Problem, text string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.problems[kind] = text
}

// NotReloaded is the text of a mistake in the files.
func NotReloaded(err error) string {
	return "Not reloaded: " + err.Error() + "\nThe game runs as it was until you mend this and save."
}

func (v *Viewer) listProblems() []string {
	return slices.DeleteFunc(slices.Clone(v.problems[:]), func(text string) bool { return text == "" })
}

// A tab is the page that drives the viewer. Two at once would both make ticks.
type tab struct {
	ID string `json:"id"`
	// Place is the page's own JSON: whether it plays, its pick and its plot. The next page starts from it.
	Place json.RawMessage `json:"place"`
}

var errOtherTab = errors.New("another tab has the viewer")

// attach hands the viewer to a page that has just opened, and lets go of the keys that the last one held.
func (v *Viewer) attach(_ context.Context, request tab) (any, error) {
	v.tab.ID = request.ID
	v.mapper.ReleaseAll()
	return v.tab, nil
}

// admit refuses a page that is not the latest to attach. A request from no page is always served.
func (v *Viewer) admit(from *tab) error {
	switch {
	case from == nil:
	case from.ID != v.tab.ID:
		return errOtherTab
	case from.Place != nil:
		v.tab.Place = from.Place
	}
	return nil
}

// ErrStopping is the cause with which a server cancels its requests when it is about to call [Viewer.SayFarewell].
var ErrStopping = errors.New("molen view has stopped")

// SayFarewell gives the pages their last message. Call it once.
func (v *Viewer) SayFarewell(text string) {
	v.farewell = text
	close(v.stopped)
}

// awaitFarewell answers only when the viewer stops, so that even a page that is hidden, and asks
// for no frames, hears of it.
func (v *Viewer) awaitFarewell(w http.ResponseWriter, r *http.Request) {
	<-r.Context().Done()
	if errors.Is(context.Cause(r.Context()), ErrStopping) {
		<-v.stopped
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(v.farewell) // the page may have gone
	}
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, errOtherTab):
		return http.StatusConflict
	case errors.Is(err, ErrStopping):
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}
