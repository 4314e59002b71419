package tiled

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/molen-sim/molen/value"
)

// An element is an XML element whose end has not been read yet.
type element struct {
	name    string
	members []value.Member
	lists   map[string][]value.Value
	text    []byte
}

// listOf gives the key of the JSON array that holds each kind of element.
var listOf = map[string]string{
	"tileset": "tilesets", "tile": "tiles", "chunk": "chunks", "object": "objects", "frame": "animation",
	"layer": "layers", "objectgroup": "layers", "imagelayer": "layers", "group": "layers",
	"property": "properties", "item": "items",
}

var listKeys = []string{"tilesets", "tiles", "chunks", "objects", "animation", "layers", "properties", "items"}

// fromXML returns a document in the shape of Tiled's JSON, except that attributes stay strings.
func fromXML(text string) (value.Value, error) {
	d := xml.NewDecoder(strings.NewReader(text))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is decoded already
	var open []*element
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return value.Value{}, errors.New("it has no XML element")
		} else if err != nil {
			return value.Value{}, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if len(open) == maxDepth {
				return value.Value{}, fmt.Errorf("its elements nest deeper than the limit of %d", maxDepth)
			}
			e := &element{name: t.Name.Local}
			for _, a := range t.Attr {
				e.set(a.Name.Local, value.String(a.Value))
			}
			open = append(open, e)
		case xml.CharData:
			if len(open) > 0 {
				e := open[len(open)-1]
				e.text = append(e.text, t...)
			}
		case xml.EndElement:
			e := open[len(open)-1]
			if open = open[:len(open)-1]; len(open) == 0 {
				e.set("type", value.String(e.name))
				return e.object(), nil
			}
			open[len(open)-1].adopt(e)
		}
	}
}

func (e *element) set(key string, v value.Value) { e.members = append(e.members, value.M(key, v)) }

func (e *element) object() value.Value {
	for _, key := range listKeys {
		if list := e.lists[key]; list != nil {
			e.set(key, value.Array(list...))
		}
	}
	return value.Object(e.members...)
}

// adopt puts a finished child where JSON has it.
func (e *element) adopt(child *element) {
	v, text := child.object(), value.String(string(child.text))
	switch child.name {
	case "properties", "animation":
		e.set(child.name, v.Get(child.name))
		return
	case "image":
		e.set("image", value.String(v.Get("source").Text()))
		e.set("imagewidth", v.Get("width"))
		e.set("imageheight", v.Get("height"))
		e.set("transparentcolor", v.Get("trans"))
		return
	case "data":
		for _, key := range []string{"encoding", "compression", "chunks"} {
			e.set(key, v.Get(key))
		}
		e.set("data", text)
		return
	case "ellipse", "point", "capsule":
		e.set(child.name, value.Bool(true))
		return
	case "polygon", "polyline":
		pairs := strings.Fields(v.Get("points").Text())
		v = value.ArrayOf(len(pairs), func(i int) value.Value {
			x, y, _ := strings.Cut(pairs[i], ",")
			return value.Object(value.M("x", value.String(x)), value.M("y", value.String(y)))
		})
	case "tile":
		if e.name == "data" || e.name == "chunk" { // as CSV, which takes far less memory
			e.text = append(append(e.text, textOr(v.Get("gid"), "0")...), ',')
			return
		}
	case "chunk":
		v = v.With(value.M("data", text))
	case "text":
		v = v.With(value.M("text", text))
	case "layer":
		v = v.With(value.M("type", value.String(TileLayer)))
	case ObjectLayer, ImageLayer, groupLayer:
		v = v.With(value.M("type", value.String(child.name)))
	case "property", "item":
		v = withPropertyValue(v, text)
	}
	key, listed := listOf[child.name]
	if !listed || e.name == "template" || e.name == "tile" {
		e.set(child.name, v)
		return
	}
	if e.lists == nil {
		e.lists = map[string][]value.Value{}
	}
	e.lists[key] = append(e.lists[key], v)
}

// withPropertyValue finds the value of a property that has none as an attribute.
func withPropertyValue(property, text value.Value) value.Value {
	switch kind := property.Get("type").Text(); {
	case property.Get("value").Defined() || kind == "class":
		return property
	case kind == "list":
		return property.With(value.M("value", property.Get("items")))
	case text.Text() == "" && slices.Contains([]string{"int", "float", "bool", "object"}, kind):
		return property.With(value.M("value", value.String("0"))) // the format's default
	}
	return property.With(value.M("value", text)) // a string of several lines
}

func textOr(v value.Value, fallback string) string {
	if v.Text() == "" {
		return fallback
	}
	return v.Text()
}
