package viewer

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
)

// Hide puts a handler under a random path, which keeps out the computer's other users. They can
// read a browser's command line, so the browser is started with a second path, which leads to
// the first only once.
func Hide(h http.Handler) (hidden http.Handler, path, once string) {
	secret, ticket := rand.Text(), rand.Text()
	inner := http.StripPrefix("/"+secret, h)
	var used atomic.Bool
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		first, _, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		is := func(want string) bool { return subtle.ConstantTimeCompare([]byte(first), []byte(want)) == 1 }
		switch {
		case is(secret) && inside:
			inner.ServeHTTP(w, r)
		case is(secret), is(ticket) && !used.Swap(true):
			http.Redirect(w, r, "/"+secret+"/", http.StatusFound)
		default:
			refuse(w, http.StatusForbidden, errors.New("open the whole address that molen view printed"))
		}
	}), "/" + secret + "/", "/" + ticket
}
