package viewer

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"

	"github.com/molen-sim/molen/internal/bridge/web"
)

//go:embed page
var page embed.FS

const (
	maxRequestBytes = 1 << 20
	policy          = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

// IsLoopback reports whether HOST:PORT can only mean this computer.
func IsLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	ip, _ := netip.ParseAddr(host)
	return err == nil && (host == "localhost" || ip.IsLoopback())
}

// Handler serves the page and its routes. It serves no file from a disk.
func (v *Viewer) Handler() http.Handler {
	files, _ := fs.Sub(page, "page")
	mux := http.NewServeMux()
	mux.Handle("GET /", fileServer(files))
	mux.Handle("GET /lib/", http.StripPrefix("/lib", fileServer(web.Files)))
	mux.HandleFunc("GET /assets/{key}", v.serveImage)
	mux.Handle("GET /api/info", get(v, v.info))
	mux.Handle("GET /api/timeline", get(v, v.timeline))
	mux.Handle("GET /api/entities", get(v, v.entities))
	mux.Handle("GET /api/plot", get(v, v.plot))
	mux.Handle("POST /api/frame", post(v, v.frame))
	mux.Handle("POST /api/find", post(v, v.find))
	mux.Handle("POST /api/takeover", post(v, v.takeover))
	mux.Handle("POST /api/save", post(v, v.save))
	mux.Handle("GET /api/download", get(v, v.download))
	mux.Handle("GET /api/earlier", get(v, v.earlier))
	mux.Handle("POST /api/restore", post(v, v.restore))
	mux.Handle("POST /api/attach", post(v, v.attach))
	mux.HandleFunc("GET /api/farewell", v.awaitFarewell)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		if err := checkOrigin(r); err != nil {
			refuse(w, http.StatusForbidden, err)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// mediaTypes stands in for the system's table, which on Windows any installer can change.
// A browser refuses a module or a style sheet that comes as plain text.
var mediaTypes = map[string]string{
	".css":  "text/css; charset=utf-8",
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
	"":      "text/html; charset=utf-8", // a folder's index.html
}

func fileServer(files fs.FS) http.Handler {
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", cmp.Or(mediaTypes[path.Ext(r.URL.Path)], "text/plain; charset=utf-8"))
		server.ServeHTTP(w, r)
	})
}

// checkOrigin turns away other sites, also one whose name has been pointed at loopback.
func checkOrigin(r *http.Request) error {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	opening := r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Mode") == "navigate" // a link may lead to the page
	switch {
	case !IsLoopback(r.Host) && !IsLoopback(r.Host+":80"):
		return fmt.Errorf("the host is %.80q; expected localhost or a loopback address", r.Host)
	case origin != "" && origin != "http://"+r.Host:
		return fmt.Errorf("the origin is %.80q; expected the viewer's own page", origin)
	case site != "" && site != "same-origin" && site != "none" && !opening:
		return errors.New("the request is from another site; expected the viewer's own page")
	}
	return nil
}

func get(v *Viewer, route func(context.Context, url.Values) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v.answer(r.Context(), w, func() (any, error) { return route(r.Context(), r.URL.Query()) })
	}
}

func post[T any](v *Viewer, route func(context.Context, T) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
			refuse(w, http.StatusUnsupportedMediaType, fmt.Errorf("the content type is %.80q; expected application/json", kind))
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
		if _, large := errors.AsType[*http.MaxBytesError](err); large {
			refuse(w, http.StatusRequestEntityTooLarge, fmt.Errorf("the request is larger than the limit of %d bytes", maxRequestBytes))
			return
		}
		var request T
		if err = errors.Join(err, json.Unmarshal(body, &request)); err != nil {
			refuse(w, http.StatusBadRequest, fmt.Errorf("the request is not valid: %w", err))
			return
		}
		v.answer(r.Context(), w, func() (any, error) { return route(r.Context(), request) })
	}
}

// answer writes after it has let go of the viewer, so a slow reader holds up nobody.
func (v *Viewer) answer(ctx context.Context, w http.ResponseWriter, route func() (any, error)) {
	result, err := func() (any, error) {
		v.mu.Lock()
		defer v.mu.Unlock()
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		return route()
	}()
	if err != nil {
		refuse(w, statusOf(cmp.Or(context.Cause(ctx), err)), err)
		return
	}
	body, err := json.Marshal(result)
	if err != nil {
		refuse(w, http.StatusInternalServerError, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(body) // the page may have gone
}

func refuse(w http.ResponseWriter, status int, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"error": err.Error()})
}
