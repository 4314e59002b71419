package sandbox

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/scripting/internal/gojafields"
	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// A wideBuffer is the buffer of an array whose elements have several bytes. No script can hold
// it, and the order of its bytes is the CPU's.
type wideBuffer struct {
	object *goja.Object
	width  int
}

// swapped converts between the CPU's order of bytes and little-endian.
func swapped(bytes []byte, width int) []byte {
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return bytes
	}
	bytes = slices.Clone(bytes)
	for element := range slices.Chunk(bytes, width) {
		slices.Reverse(element)
	}
	return bytes
}

// readBytes returns false for a buffer that has been transferred.
func readBytes(buffer *goja.Object, width int, c *variables.Contents) bool {
	bytes, ok := gojafields.Bytes(buffer)
	c.Label, c.Data = fmt.Sprint(len(bytes), width), value.String(base64.StdEncoding.EncodeToString(swapped(bytes, width)))
	return ok
}

func decodeBytes(c variables.Contents) (bytes []byte, width int, err error) {
	bytes, err = base64.StdEncoding.DecodeString(c.Data.Text())
	for _, width := range [...]int{1, 2, 4, 8} {
		if err == nil && c.Label == fmt.Sprint(len(bytes), width) {
			return swapped(bytes, width), width, nil
		}
	}
	return nil, 0, errors.New("a buffer whose data is not its length of bytes in base 64")
}

func (h *heap) newBuffer(c variables.Contents) (variables.Node, error) {
	bytes, width, err := decodeBytes(c)
	if err != nil {
		return nil, err
	}
	buffer := h.vm.ToValue(h.vm.NewArrayBuffer(bytes)).(*goja.Object)
	if width > 1 {
		return wideBuffer{buffer, width}, nil
	}
	return buffer, nil
}

func (h *heap) writeBytes(buffer *goja.Object, c variables.Contents) {
	if _, attached := gojafields.Bytes(buffer); !attached { // only a reset finds it so
		h.loaded.Restore()
	}
	bytes, _, _ := decodeBytes(c) // Check has passed it
	storage, _ := gojafields.Bytes(buffer)
	copy(storage, bytes)
}

func (h *heap) readWindow(o *goja.Object, c *variables.Contents) {
	constructor, buffer, offset, length, width := h.raw.Window(o)
	name, under := "DataView", variables.Node(buffer)
	if constructor != nil {
		name = constructor.Get("name").String()
	}
	if width > 1 {
		under = wideBuffer{buffer, width}
	}
	c.Label, c.Captured = fmt.Sprintf("%s %d %d", name, offset, length), []variables.Member{{Key: "%buffer", Value: variables.Value{Node: under}}}
}

// window makes the typed array that c describes.
func (h *heap) window(c variables.Contents) (made *goja.Object, err error) {
	parts := strings.Fields(c.Label)
	if len(parts) != 3 || !slices.Contains(strings.Fields("DataView "+byteArrays+" "+wideArrays), parts[0]) || len(c.Captured) != 1 {
		return nil, errors.New("expected the type, offset and length of a typed array, and its buffer")
	}
	under, wide := c.Captured[0].Value.Node.(wideBuffer)
	if !wide {
		under.object, _ = c.Captured[0].Value.Node.(*goja.Object)
		under.width = 1
	}
	if under.object == nil || h.raw.ClassOf(under.object) != gojafields.Buffer {
		return nil, errors.New("expected a buffer under a typed array")
	}
	h.sharingBuffer = true
	err = h.quietly(func() { made = h.instance(parts[0], under.object, h.String(parts[1]), h.String(parts[2])) })
	h.sharingBuffer = false
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if _, _, _, _, width := h.raw.Window(made); width != under.width {
		return nil, errors.New("expected a buffer whose elements are as wide as the typed array's")
	}
	return made, nil
}
