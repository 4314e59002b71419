//go:build unix

package cli_test

import (
	"bufio"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/cli"
)

// borrowCertificate writes httptest's certificate, and returns a client that trusts it.
func borrowCertificate(t *testing.T) (file string, client *http.Client) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	file = filepath.Join(t.TempDir(), "both.pem")
	if err := errors.Join(err, os.WriteFile(file, text, 0o600)); err != nil {
		t.Fatal(err)
	}
	return file, lender.Client()
}

func TestBotsPlayOverTLS(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is not read everywhere")
	}
	t.Parallel()
	file, _ := borrowCertificate(t)
	address := startProcess(t, "molen", "relay", "--addr", "127.0.0.1:0", "--tls-cert", file, "--tls-key", file).prints(`wss://127\.0\.0\.1:\d+`)
	bot := []string{"molen", "bot", duelScene, "--relay", address, "--room", "a", "--ticks", "15"}
	trusting := append([]string{"env", "SSL_CERT_FILE=" + file}, bot...)
	wary := startProcess(t, bot...)
	oneHash(t, startProcess(t, trusting...), startProcess(t, trusting...))
	wary.exits(1, "its certificate is not trusted: x509: ")
}

func TestRelayServesATicketOverTLSUntilSIGTERM(t *testing.T) {
	t.Parallel()
	file, client := borrowCertificate(t)
	var ticket, log strings.Builder
	cli.Program{}.Run(t.Context(), strings.Fields("ticket --token SECRET --room a --seat p1"), &ticket, &log)

	relay := exec.CommandContext(t.Context(), "molen", "relay", "--addr", "127.0.0.1:0", "--tls-cert", file, "--tls-key", file, "--log-json")
	relay.Env, relay.Stderr = append(os.Environ(), "MOLEN_TOKEN=SECRET"), &log
	out, err := relay.StdoutPipe()
	if err := errors.Join(err, relay.Start()); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(out).ReadString('\n')
	dial := func(credential string) *websocket.Conn {
		conn, _, err := websocket.Dial(t.Context(), strings.TrimSpace(strings.TrimPrefix(line, "listening on "))+"/rooms/a", &websocket.DialOptions{
			HTTPClient: client, Subprotocols: []string{"molen.v1"}, HTTPHeader: http.Header{"Authorization": {"Bearer " + credential}},
		})
		if err != nil {
			t.Fatal(line, err)
		}
		return conn
	}
	player := dial(strings.TrimSpace(ticket.String()))
	if _, _, err := dial("guess").Read(t.Context()); websocket.CloseStatus(err) != websocket.StatusPolicyViolation {
		t.Errorf("a wrong token gave %v", err)
	}
	for err = relay.Process.Signal(syscall.SIGTERM); err == nil; {
		_, _, err = player.Read(t.Context())
	}
	if websocket.CloseStatus(err) != websocket.StatusGoingAway {
		t.Errorf("the player heard %v", err)
	}
	if err := relay.Wait(); err != nil || !strings.Contains(log.String(), `"cause":"credential"`) {
		t.Errorf("%v\n%s", err, &log)
	}
}
