package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"

	"github.com/molen-sim/molen/internal/must"
)

const side = 16

// palette has three shades each of white, red, orange and violet. White takes a renderable's colour.
var palette = map[rune]uint32{
	'#': 0x11141b, 'y': 0xfff2b0, 'v': 0x27324a,
	'W': 0xffffff, 'w': 0xcdd2dc, 'g': 0x8a91a0,
	'R': 0xff8a8f, 'r': 0xe0485a, 'd': 0x922840,
	'O': 0xffd08a, 'o': 0xff9a3d, 'b': 0xb3591c,
	'P': 0xd9b0ff, 'p': 0xa562f0, 'u': 0x63349e,
}

// halves has the left half of each sprite: two frames each of the player, the crawler, the runner and the brute, and a bullet.
const halves = `
........ ........ ........ ........ ........ ........ .##..... ........ ........
.....### ........ ........ ........ ........ ........ #yy#.... .##..... ........
....#WWW .....### ........ ........ .##..... ........ #yy#.### #yy#.... ........
...#WWWW ....#WWW ..d..... ........ #OO#.... ......## .#yy#PPP #yy#.### ........
...#W### ...#WWWW ...d.### .....### #OOO#.## .....#OO ..##PPPP .#yy#PPP ........
...#w#vv ...#W### ....#RRR .dd.#RRR .#OOO#OO ....#Ooo ..#PPppp ..##PPPP ......ww
...#w#vv ...#w#vv ...#RRrr ...#RRrr .#oOO#oo ..###ooo .##pp##p .##PPppp .....wWW
..##ww## ...#w#vv dd.#Rrrr ...#Rrrr ..#oo#yo .#OO##yo #PP#pyy# #PP#p##p .....wWW
.#WW#www .###ww## ..d#rrrr ddd#rrrr ...###yo #OOOo#yo #Pp#pppp #Pp#pyy# .....wWW
.#Ww#WWW #WWW#www ...#ryyr ...#ryyr ....#ooo #OOo#ooo #pp#p#W# #pp#pppp .....wWW
.#ww#wWW #www#WWW ..d#ry#r ...#ry#r ....#boo #oo##boo #pu#u### #pu#p#W# ......ww
..###ggg .####wWW .d.#drrr ..d#drrr .....#bo .##..#bo #uu#uuuu .###u### ........
...#www# ...#ggg# .d..#ddd .d..#ddd ......#b ......#b .###uuuu ...#uuuu ........
...#ww#. ..#www#. .....#W# d...#W## .......# .......# ...#pp## ..#ppp## ........
...#gg#. ..#ggg#. ......#. .....#.. ........ ........ ...#uu#. ..#uuu#. ........
....##.. ...###.. ........ ........ ........ ........ ....##.. ...###.. ........`

// sheet returns one row of sprites, of which the last is a blast.
func sheet() []byte {
	rows := strings.Split(strings.TrimSpace(halves), "\n")
	blast := len(strings.Fields(rows[0])) * side
	img := image.NewNRGBA(image.Rect(0, 0, blast+side, side))
	for y, row := range rows {
		for cell, half := range strings.Fields(row) {
			for x, letter := range half {
				if rgb, ok := palette[letter]; ok {
					c := color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255}
					img.SetNRGBA(cell*side+x, y, c)
					img.SetNRGBA((cell+1)*side-1-x, y, c)
				}
			}
		}
		for x := range side {
			if out := math.Hypot(float64(x)-7.5, float64(y)-7.5) / 8; out < 1 {
				img.SetNRGBA(blast+x, y, color.NRGBA{255, uint8(250 - 70*out), uint8(200 - 170*out), uint8(50 + 150*out*out)})
			}
		}
	}
	var data bytes.Buffer
	must.Do(png.Encode(&data, img))
	return data.Bytes()
}
