package keyframe

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Content is the identity of what a host built a world from, by domain, such as
// "types" or "levels". Saves and fixtures remember it; hashes leave it out.
type Content map[string]Domain

// A Domain is one kind of content.
type Domain struct {
	Hash  string   // in any form that changes when the content does
	Packs []string // where it came from, as "id@version"
}

// ErrContentDrift is wrapped by the error for state made with other content.
var ErrContentDrift = errors.New("the content has changed")

// Plugin returns the plugin that gives a world this identity.
func (c Content) Plugin() kernel.Plugin {
	c = c.clone()
	return kernel.Plugin{Name: "content", Setup: func(w *kernel.World) error {
		kernel.Provide(w, c)
		return nil
	}}
}

// ContentOf returns the identity that [Content.Plugin] gave w, or nil.
func ContentOf(w *kernel.World) Content {
	c, _ := kernel.Lookup[Content](w)
	return c.clone()
}

func (c Content) clone() Content { return maps.Clone(c) }

func (c Content) domains() []string { return slices.SortedFunc(maps.Keys(c), value.Compare) }

// CheckDrift returns an error if a domain that both name has another hash now.
func (c Content) CheckDrift(now Content) error {
	for _, name := range c.domains() {
		if current, ok := now[name]; ok && current.Hash != c[name].Hash {
			return fmt.Errorf("%w: %q was %s, and is now %s", ErrContentDrift, name, c[name].Hash, current.Hash)
		}
	}
	return nil
}

// JSON returns the identity as files hold it, or undefined if it is empty.
func (c Content) JSON() (doc value.Value) {
	for _, name := range c.domains() {
		domain := value.Object(value.M("hash", value.String(c[name].Hash)))
		if packs := c[name].Packs; len(packs) > 0 {
			list := value.ArrayOf(len(packs), func(i int) value.Value { return value.String(packs[i]) })
			domain = domain.With(value.M("packs", list))
		}
		doc = doc.With(value.M(name, domain))
	}
	return doc
}

var domainShape = document.Object(
	document.Required("hash", document.Str),
	document.Optional("packs", document.List(document.Str, 0)),
)

// ContentFromJSON is the inverse of [Content.JSON].
func ContentFromJSON(doc value.Value) (Content, error) {
	if !doc.Defined() {
		return nil, nil
	}
	if err := document.AnyObject.Check(doc); err != nil {
		return nil, err
	}
	c := Content{}
	for name, domain := range doc.Members() {
		if err := domainShape.Check(domain); err != nil {
			return nil, value.Within(err, name)
		}
		d := Domain{Hash: domain.Get("hash").Text()}
		for _, pack := range domain.Get("packs").Elements() {
			d.Packs = append(d.Packs, pack.Text())
		}
		c[name] = d
	}
	return c, nil
}
