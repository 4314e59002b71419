package viewer

import (
	"mime"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

func TestMediaTypesAreNotTheSystems(t *testing.T) {
	for _, extension := range []string{".html", ".css", ".js", ".svg"} {
		usual := mime.TypeByExtension(extension)
		must.Do(mime.AddExtensionType(extension, "text/plain")) // as Windows's registry may have it
		t.Cleanup(func() { must.Do(mime.AddExtensionType(extension, usual)) })
	}
	handler := (&raft{}).open(t, Source{}).Handler()
	for route, want := range map[string]string{
		"/": "text/html", "/style.css": "text/css", "/api.js": "text/javascript", "/lib/draw.js": "text/javascript", "/icon.svg": "image/svg+xml",
	} {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest("GET", "http://127.0.0.1:7070"+route, nil))
		if got := w.Header().Get("Content-Type"); w.Code != 200 || !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %d, %s", route, w.Code, got)
		}
	}
}
