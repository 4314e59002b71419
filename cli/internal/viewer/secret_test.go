package viewer

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAHiddenViewerNeedsItsAddress(t *testing.T) {
	handler, path, once := Hide((&raft{}).open(t, Source{}).Handler())
	for _, c := range []struct {
		route, location string
		status          int
	}{
		{"/", "", http.StatusForbidden},
		{"/api/info", "", http.StatusForbidden},
		{once, path, http.StatusFound},
		{once, "", http.StatusForbidden},
		{path, "", http.StatusOK},
		{path + "api/info", "", http.StatusOK},
		{path + "lib/draw.js", "", http.StatusOK},
	} {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest("GET", "http://127.0.0.1:7070"+c.route, nil))
		if w.Code != c.status || w.Header().Get("Location") != c.location {
			t.Errorf("%s gave %d and %q", c.route, w.Code, w.Header().Get("Location"))
		}
	}
}
