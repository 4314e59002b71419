package hosts_test

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
)

func loveEnv(t *testing.T) []string {
	return []string{"MOLEN_LIBRARY=" + filepath.Join(stockLibrary(t), "libmolen.so")}
}

// loveInAWindow runs LÖVE on a display of its own. Left to make a folder for the authority file,
// xvfb-run sometimes fails to remove it, and then exits with 5 whatever LÖVE did.
func loveInAWindow(t *testing.T, args ...string) *exec.Cmd {
	authority := filepath.Join(t.TempDir(), "Xauthority")
	return inCheckout(t, loveEnv(t), slices.Concat([]string{"xvfb-run", "-a", "-f", authority, "love"}, args)...)
}

// duel runs the sample in a window, to the end of its game.
func duel(t *testing.T, args ...string) *exec.Cmd {
	return loveInAWindow(t, slices.Concat([]string{"bindings/love/duel", "--exit"}, args)...)
}

func TestLovePassesLuacheck(t *testing.T) {
	needsHosts(t)
	output(t, inCheckout(t, nil, "luacheck", "--no-color", "--config", "bindings/love/.luacheckrc", "bindings/love"))
}

func TestLoveModule(t *testing.T) {
	needsHosts(t)
	t.Log(output(t, inCheckout(t, loveEnv(t), "love", "bindings/love/test")))
}

// The cases take turns, since two of xvfb-run that start together may pick one display.
func TestLoveInAWindow(t *testing.T) {
	needsHosts(t)
	t.Run("the duel draws a recorded round, to the command's hash", func(t *testing.T) {
		fixture, picture := sample("duel", "win.replay.json"), filepath.Join(t.TempDir(), "duel.png")
		got, want := hashIn(t, output(t, duel(t, fixture, "--screenshot", picture))), hashIn(t, molen(t, "replay", fixture))
		if got != want {
			t.Errorf("%s, want %s", got, want)
		}
		drawn := must.Get(png.Decode(bytes.NewReader(must.Get(os.ReadFile(picture)))))
		for what, spot := range map[string]struct {
			x, y int
			want color.NRGBA
		}{
			"the winner's fighter": {301, 390, color.NRGBA{0x4a, 0xa3, 0xff, 0xff}},
			"the north pillar":     {367, 293, color.NRGBA{0x69, 0x70, 0x7d, 0xff}},
		} {
			if got := color.NRGBAModel.Convert(drawn.At(spot.x, spot.y)); got != spot.want {
				t.Errorf("where %s should be, the picture is %v; want %v", what, got, spot.want)
			}
		}
	})

	t.Run("the duel ends a match on a bot's hash", func(t *testing.T) {
		room := []string{"--relay", serveRelay(t, "secret"), "--token", "secret", "--room", "first", "--ticks", "60"}
		player, bot := duel(t, room...), make(chan string, 1)
		go func() {
			var out bytes.Buffer
			cli.Program{}.Run(t.Context(), slices.Concat([]string{"bot", sample("duel")}, room), &out, &out)
			bot <- out.String()
		}()
		if got, want := hashIn(t, output(t, player)), hashIn(t, <-bot); got != want {
			t.Errorf("%s, and the bot has %s", got, want)
		}
	})

	t.Run("the example of engines.md moves a fighter", func(t *testing.T) {
		guide := string(must.Get(os.ReadFile(filepath.Join(checkout, "docs", "guides", "engines.md"))))
		_, example, _ := strings.Cut(guide, "```lua\n")
		example, _, _ = strings.Cut(example, "```")
		const player = `
function love.run()
  love.load({ "samples/duel" })
  love.keypressed("d", "d")
  love.update(0.2)
  love.keyreleased("d", "d")
  love.draw()
  print("motion " .. game:json(game:find("fighter:player"), "motion.x"))
  love.quit()
  return function() return 0 end
end`
		const conf = `function love.errorhandler(e) print(e) return function() return 1 end end
function love.conf(t) t.modules.audio = false end`
		folder := t.TempDir()
		must.Do(os.CopyFS(folder, fstest.MapFS{
			"main.lua":  {Data: []byte(example + player)},
			"conf.lua":  {Data: []byte(conf)},
			"molen.lua": {Data: must.Get(os.ReadFile(filepath.Join(checkout, "bindings", "love", "molen.lua")))},
		}))
		if out := output(t, loveInAWindow(t, folder)); !strings.Contains(out, "motion 6") {
			t.Errorf("it printed %q", out)
		}
	})

	t.Run("the duel says why a relay refused it", func(t *testing.T) {
		out := failure(t, duel(t, "--relay", serveRelay(t, "secret"), "--token", "wrong", "--room", "first"), 1)
		if !strings.Contains(out, "refused") {
			t.Errorf("it says %q", out)
		}
	})
}
