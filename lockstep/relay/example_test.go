package relay_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/relay"
)

// A relay can be one path of a game's own server.
func ExampleNew() {
	rooms, err := relay.New(relay.Options{Token: "SECRET", Origins: []string{"https://game.example"}})
	if err != nil {
		log.Fatal(err)
	}
	site := http.NewServeMux()
	site.Handle("/play/", http.StripPrefix("/play", rooms))

	answer := httptest.NewRecorder()
	site.ServeHTTP(answer, httptest.NewRequest("GET", "/play/healthz", nil))
	fmt.Print(answer.Body)

	if err := rooms.Shutdown(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output: ok
}

// A matchmaker gives each player a ticket, to present in place of the token.
func ExampleTicket_Sign() {
	ticket := relay.Ticket{Room: "final", Grant: lockstep.Grant{Seat: "p1"}, Expires: time.Now().Add(time.Hour)}
	signed, err := ticket.Sign("SECRET")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("a JWT of", len(strings.Split(signed, ".")), "parts")
	// Output: a JWT of 3 parts
}
