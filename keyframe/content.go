package keyframe

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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

	// The rest count only in a world's identity, and no file holds them.
	Aliases    []string // other hashes of the same content
	Note       string   // ends the error for a drift, if another hash may have an innocent cause
	AllowDrift bool     // state that was made with other content loads all the same
}

// ErrContentDrift is wrapped by the error for state made with other content.
var ErrContentDrift = errors.New("the content has changed")

// Plugin returns the plugin that gives a world this identity, besides any that its packs give it.
func (c Content) Plugin() kernel.Plugin {
	c = c.clone()
	return kernel.Plugin{Name: "content", Setup: func(w *kernel.World) error {
		all := Content{}
		maps.Copy(all, ContentOf(w))
		maps.Copy(all, c)
		kernel.Provide(w, all)
		return nil
	}}
}

// ContentOf returns the identity that its packs and [Content.Plugin] gave w, or nil.
func ContentOf(w *kernel.World) Content {
	c, _ := kernel.Lookup[Content](w)
	return c.clone()
}

func (c Content) clone() Content { return maps.Clone(c) }

func (c Content) domains() []string { return slices.SortedFunc(maps.Keys(c), value.Compare) }

// CheckDrift returns an error if a domain that both name has another hash now.
func (c Content) CheckDrift(now Content) error {
	for _, name := range c.domains() {
		if current, ok := now[name]; ok && !current.accepts(c[name].Hash) {
			return &driftError{name, c[name], current}
		}
	}
	return nil
}

func (d Domain) accepts(hash string) bool {
	return hash == d.Hash || slices.Contains(d.Aliases, hash) || d.AllowDrift
}

type driftError struct {
	domain   string
	was, now Domain
}

func (e *driftError) Unwrap() error { return ErrContentDrift }

func (e *driftError) Error() string {
	text := fmt.Sprintf("content %q was %s but the loaded content is %s", e.domain, e.was.describe(), e.now.describe())
	if e.now.Note != "" {
		text += "\n  → " + e.now.Note
	}
	return text
}

func (d Domain) describe() string {
	if len(d.Packs) == 0 {
		return document.Escape(d.Hash)
	}
	return document.Escape(d.Hash + " (" + strings.Join(d.Packs, ", ") + ")")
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
