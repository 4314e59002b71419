package animation

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"testing"

	"github.com/molen-sim/molen/render"
)

// picture is flat but for a square of 400 colours.
func picture(left int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 60, 30))
	draw.Draw(img, img.Rect, image.NewUniform(color.RGBA{11, 22, 33, 255}), image.Point{}, draw.Src)
	for i := range 400 {
		img.SetRGBA(left+i%20, 5+i/20, color.RGBA{uint8(i % 20 * 4), uint8(i / 20 * 4), 200, 255})
	}
	return img
}

func TestFramesPlayBackAsTheyWereAdded(t *testing.T) {
	frames := []*image.RGBA{picture(0), picture(9), picture(9), picture(40)}
	a := New(1, 30)
	for _, frame := range frames {
		a.Add(frame)
	}
	var file bytes.Buffer
	if err := a.Encode(&file); err != nil {
		t.Fatal(err)
	}
	read, err := gif.DecodeAll(&file)
	if err != nil || fmt.Sprint(read.Delay) != "[3 3 4 3]" {
		t.Fatal(err, read)
	}
	screen := image.NewRGBA(frames[0].Rect)
	for i, frame := range read.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		if d, _ := render.Compare(screen, frames[i], 8); d.Pixels > 0 || screen.At(0, 0) != frames[i].At(0, 0) {
			t.Errorf("frame %d: %+v, on %v", i, d, screen.At(0, 0))
		}
	}
}

func TestLimits(t *testing.T) {
	if Check(2000, 320, 200) != nil || Check(2001, 1, 1) == nil || Check(500, 640, 400) != nil || Check(501, 640, 400) == nil {
		t.Error("a limit is not where the manual says")
	}
}
