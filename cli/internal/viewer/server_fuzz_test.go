package viewer

import (
	"encoding/json"
	"net/http"
	"net/url"
	"testing"
)

// FuzzRequests calls the handler, with no socket. A request may be refused, but
// must leave a viewer that can still show a frame.
func FuzzRequests(f *testing.F) {
	f.Add(`{"seek": 7, "selected": "raft", "have": ["box"]}`, "raft", "transform.pos[0]", "4")
	f.Add(`{"advance": 2, "keys": [{"code": "KeyA", "down": true}], "releaseAll": true, "gestures": [{}]}`, "raft", "paint.coats", "256")
	f.Fuzz(func(t *testing.T, body, entity, path, buckets string) {
		var asked struct{ Seek, Advance int64 }
		if _ = json.Unmarshal([]byte(body), &asked); max(asked.Seek, asked.Advance) > 1000 { // which is only slow
			t.Skip()
		}
		g := &raft{}
		v := g.open(t, Source{Recording: g.record(steps(20))})
		query := "?" + url.Values{"entity": {entity}, "filter": {entity}, "path": {path}, "buckets": {buckets}}.Encode()
		for _, r := range [][2]string{{"frame", body}, {"plot" + query}, {"timeline" + query}, {"entities" + query}, {"takeover", "{}"}, {"frame", body}} {
			if _, w := ask(v, r[0], r[1]); w.Code >= http.StatusInternalServerError {
				t.Fatalf("%s: %s", r[0], w.Body)
			}
		}
		if frame, w := ask(v, "frame", "{}"); !frame.Get("tick").Defined() {
			t.Fatal(w.Body)
		}
	})
}
