package relay

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/lockstep"
)

const (
	maxRoomBytes     = 128
	credentialPrefix = "molen.credential."
)

// authorize says what a request may do in a room, or why it may not enter.
func (s *Server) authorize(r *http.Request, room string) (lockstep.Grant, *closeReason) {
	refuse := func(cause, reason string) (lockstep.Grant, *closeReason) {
		return lockstep.Grant{}, &closeReason{websocket.StatusPolicyViolation, cause, reason}
	}
	if err := checkRoomName(room); err != nil {
		return refuse("handshake", err.Error())
	}
	offered := subprotocols(r)
	if !slices.Contains(offered, subprotocol) {
		return refuse("handshake", "this relay speaks the subprotocol "+subprotocol+", which the client did not offer")
	}
	token, credential := s.options.Token, credentialOf(r, offered)
	if token == "" && credential != "" {
		s.noTokenWarning.Do(func() {
			s.options.Logger.Warn("credential-ignored", "reason", "a client gave a token or a ticket, but this relay has no token and admits anyone on this machine")
		})
	}
	if token == "" || sameSecret(credential, token) {
		return lockstep.Grant{Authority: true, Several: true}, nil
	}
	if credential == "" {
		return refuse("credential", "this relay needs a token or a ticket")
	}
	ticket, err := readTicket(credential, token)
	if err != nil {
		return refuse("credential", err.Error())
	}
	if ticket.Room != room {
		return refuse("credential", fmt.Sprintf("the ticket is for another room, %q", ticket.Room))
	}
	return ticket.Grant, nil
}

func checkRoomName(name string) error {
	// A URL cannot carry the names that paths give a meaning to.
	if name == "" || len(name) > maxRoomBytes || !utf8.ValidString(name) || name == "." || name == ".." || name == "/" {
		return fmt.Errorf(`a room's name is 1 to %d bytes of UTF-8, other than ".", ".." and "/"`, maxRoomBytes)
	}
	return nil
}

func subprotocols(r *http.Request) (offered []string) {
	for _, line := range r.Header.Values("Sec-WebSocket-Protocol") {
		for name := range strings.SplitSeq(line, ",") {
			offered = append(offered, strings.TrimSpace(name))
		}
	}
	return offered
}

func credentialOf(r *http.Request, offered []string) string {
	if scheme, credential, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return credential
	}
	for _, name := range offered {
		if encoded, ok := strings.CutPrefix(name, credentialPrefix); ok {
			if credential, err := base64.RawURLEncoding.DecodeString(encoded); err == nil {
				return string(credential)
			}
		}
	}
	return ""
}

// sameSecret compares digests, so that its time does not even tell the length.
func sameSecret(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}

// isLoopback reports whether a host, with or without a port, names this machine.
func isLoopback(host string) bool {
	host = (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// allowedOrigins adds, for a relay without a token, pages served by this machine.
func allowedOrigins(o Options) []string {
	origins := slices.Clone(o.Origins)
	if o.Token == "" {
		for _, host := range []string{"localhost", "127.0.0.1", `\[::1\]`} {
			origins = append(origins, host, host+":*")
		}
	}
	return origins
}
