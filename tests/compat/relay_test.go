package compat

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/relay"
)

const (
	ticketFile = "ticket.jwt"
	relayToken = "a-token-that-signs-only-the-frozen-tickets"
)

// enterRelay starts a match with the frozen ticket, and then shuts the relay down.
func enterRelay(t *testing.T) (*relay.Server, *lockstep.Session) {
	server := must.Get(relay.New(relay.Options{Token: relayToken, RecordDir: t.TempDir()}))
	listening := httptest.NewServer(server)
	defer listening.Close()
	defer func() { must.Do(server.Shutdown(context.Background())) }()
	socket, _, err := websocket.Dial(t.Context(), listening.URL+"/rooms/camp", &websocket.DialOptions{
		Subprotocols: []string{"molen.v1"},
		HTTPHeader:   http.Header{"Authorization": {"Bearer " + strings.TrimSpace(string(read(ticketFile)))}},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = socket.CloseNow() }()
	session := must.Get(lockstep.NewSession(lockstep.Options{Build: loadScene("camp/scene.json").Build, Authority: true}))
	session.Connect(func(data []byte) { must.Do(socket.Write(t.Context(), websocket.MessageBinary, data)) })
	for !session.Playing() {
		_, data, err := socket.Read(t.Context())
		if err == nil {
			err = session.Receive(0, data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return server, session
}

func TestATicketAdmits(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		_, session := enterRelay(t)
		if game := session.Terms().Match.Game; session.Seat() != "p2" || game.Get("map").Text() != "ridge" {
			t.Errorf("it plays %v in seat %q", game, session.Seat())
		}
	})
}

var (
	routeDefinition = regexp.MustCompile(`\.Handle(?:Func)?\("(\w+ /.*?)"`)
	metricType      = regexp.MustCompile(`(?m)^# TYPE (molen_.*)`)
	metricLabel     = regexp.MustCompile(`(?m)^(molen_\w+)\{(.*)\}`)
	labelValue      = regexp.MustCompile(`="[^"]*"`)
	wildcard        = regexp.MustCompile(`\{\w+\}`)
)

// relayText is the relay's source, since a mux does not list its routes, and its page of metrics.
func relayText(t *testing.T) (text string) {
	for _, file := range must.Get(filepath.Glob(checkout + "/lockstep/relay/*.go")) {
		if !strings.HasSuffix(file, "_test.go") {
			text += string(must.Get(os.ReadFile(file)))
		}
	}
	t.Run("serve", func(t *testing.T) {
		t.Chdir(frozenFolder(version.Number))
		server, _ := enterRelay(t)
		get := func(path string) *httptest.ResponseRecorder {
			answer := httptest.NewRecorder()
			server.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
			return answer
		}
		for _, route := range routeDefinition.FindAllStringSubmatch(text, -1) {
			if get(wildcard.ReplaceAllString(strings.Fields(route[1])[1], "x")).Code == http.StatusNotFound {
				t.Errorf("%s is not served", route[1])
			}
		}
		text += get("/metrics").Body.String() // now with a refusal, of the request for a room
	})
	return text
}

func relayFacts(text string) (facts []string) {
	for _, m := range routeDefinition.FindAllStringSubmatch(text, -1) {
		facts = append(facts, "route "+wildcard.ReplaceAllString(m[1], "*"))
	}
	for _, m := range metricType.FindAllStringSubmatch(text, -1) {
		facts = append(facts, "metric "+m[1])
	}
	for _, m := range metricLabel.FindAllStringSubmatch(text, -1) {
		facts = append(facts, "metric "+m[1]+" by "+labelValue.ReplaceAllString(m[2], ""))
	}
	return facts
}

func TestRelay(t *testing.T) { checkListing(t, "relay.txt", relayFacts(relayText(t))) }

func TestRelayCatchesABreak(t *testing.T) {
	checkEdits(t, relayText(t), relayFacts, []edit{
		{"GET /healthz", "GET /health", true},
		{"relay_rooms", "relay_open_rooms", true},
		{"{cause=", "{why=", true},
		{"{name}", "{room}", false},
	})
}
