//go:build unix

package relay

import (
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/internal/must"
)

var withNginx = flag.Bool("nginx", false, "test nginx.conf with the installed nginx")

func TestNginxKeepsEachRoomOnOneRelay(t *testing.T) {
	if !*withNginx {
		t.Skip("needs -nginx")
	}
	one, two := start(t, Options{Token: secret}), start(t, Options{Token: secret})
	one.url = "http://" + startNginx(one, two) // where it dials, for both relays

	const rooms = 24 // all land on one relay about once in eight million runs
	var pairs [rooms][2]*peer
	for i := range pairs {
		pairs[i][0], pairs[i][1] = one.pair(fmt.Sprint("room é/", i), 20)
	}
	for _, pair := range pairs {
		one.wantOneHash(pair[0], pair[1])
	}
	first, second := strings.Count(one.logged(), "msg=started"), strings.Count(two.logged(), "msg=started")
	t.Logf("the relays had %d and %d rooms", first, second)
	if first == 0 || second == 0 || first+second != rooms {
		t.Errorf("want %d, shared", rooms)
	}
	one.wantClosed(one.dial("a", strings.Repeat("long", 8000)), websocket.StatusPolicyViolation, "wrong token")
}

// startNginx runs the shipped file with other ports, and all paths in a new folder.
func startNginx(one, two *rig) (address string) {
	spare := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	address = spare.Addr().String()
	spare.Close()
	paths := "http {\naccess_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		paths += kind + "_temp_path " + kind + ";\n"
	}
	config, prefix := string(must.Get(os.ReadFile("nginx.conf"))), one.TempDir()
	for old, now := range map[string]string{
		"127.0.0.1:7777": address, "127.0.0.1:7701": one.web.Listener.Addr().String(), "127.0.0.1:7702": two.web.Listener.Addr().String(), "http {": paths,
	} {
		if strings.Count(config, old) != 1 {
			one.Fatalf("nginx.conf should hold %q once", old)
		}
		config = strings.Replace(config, old, now, 1)
	}
	must.Do(os.WriteFile(filepath.Join(prefix, "nginx.conf"), []byte(config), 0o666))
	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx" // not on an ordinary user's path
	}
	nginx := exec.Command(program, "-p", prefix, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off; pid nginx.pid;")
	nginx.Stderr = os.Stderr
	if err := nginx.Start(); err != nil {
		one.Fatal(err)
	}
	one.Cleanup(func() {
		_ = nginx.Process.Signal(syscall.SIGTERM)
		_ = nginx.Wait()
	})
	one.await("nginx to listen", func() bool {
		_, err := os.Stat(filepath.Join(prefix, "nginx.pid")) // written after binding
		return err == nil
	})
	return address
}
