package relay

import (
	"encoding/base64"
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

// FuzzTicket signs any claims, as a faulty matchmaker might. What the relay takes
// for a ticket must read the same once molen has signed it again.
func FuzzTicket(f *testing.F) {
	f.Add(`{"exp":9000000000,"room":"a","seat":"red"}`)
	f.Add(`{"exp":9e9,"nbf":1,"room":"a","spectator":true,"authority":true}`)
	f.Add(`{"exp":9000000000,"room":"a","seat":"red","terms":{"match":{"seats":["red","blue"],"seed":7,"game":{"map":[1]}},"delay":2,"window":8}}`)
	const token = "secret"
	encode := base64.RawURLEncoding.EncodeToString
	f.Fuzz(func(t *testing.T, claims string) {
		body := encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims))
		signature, err := jwt.SigningMethodHS256.Sign(body, []byte(token))
		if err != nil {
			t.Fatal(err)
		}
		first, err := readTicket(body+"."+encode(signature), token)
		if err != nil {
			return
		}
		text, err := first.Sign(token)
		if err != nil {
			t.Fatal(err)
		}
		second, err := readTicket(text, token)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := second.Sign(token); err != nil || again != text {
			t.Errorf("%+v became %+v: %v", first, second, err)
		}
	})
}
