//go:build !js

package scene

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"image/png"
	"slices"
	"sync"

	"github.com/molen-sim/molen/content/material"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// materialImage checks a document, and returns the image that it will bake to.
func materialImage(kind string, data []byte) (*art.File, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	doc, _, err := value.ParseDocument(text)
	if err == nil {
		err = document.Check(kind, doc)
	}
	if err != nil {
		return nil, document.FirstIssue(err)
	}
	m := must.Get(material.Parse(doc))
	if !slices.Contains(m.Slots, material.BaseColor) {
		return nil, errors.New(`it has no "baseColor", which is the slot that is drawn`)
	}
	bake := sync.OnceValue(func() []byte {
		var file bytes.Buffer
		must.Do(png.Encode(&file, m.Bake(material.BaseColor)))
		return file.Bytes()
	})
	digest := sha256.Sum256(doc.AppendJSON(nil))
	return &art.File{
		Key: fmt.Sprintf("%x.png", digest[:10]), Width: m.Width, Height: m.Height,
		Material: &art.Material{Nearest: m.Nearest, Cutoff: m.Cutoff, Bake: bake},
	}, nil
}
