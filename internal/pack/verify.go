package pack

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// Verify checks what reading does not: each document of a known format, and the hash in
// each asset's sidecar. Check judges a document's structure. It returns how many there are.
func (p *Pack) Verify(check func(kind string, doc value.Value) error) (documents int, err error) {
	typeFiles := map[string]bool{}
	for _, name := range p.about.Get("provides").Get("types").Elements() {
		typeFiles[name.Text()] = true
	}
	var errs []error
	for _, name := range p.Paths() {
		if path.Ext(name) != ".json" && !typeFiles[name] {
			continue
		}
		doc, err := parse(p.files[name].data)
		kind := document.KindOf(doc)
		if typeFiles[name] {
			kind = "types"
		} else if err == nil && (!doc.Get("format").Defined() || !slices.Contains(document.Kinds(), kind)) {
			continue
		}
		if err == nil {
			err = check(kind, doc)
		}
		if err == nil {
			err = p.checkNamedFiles(name, kind, doc)
		}
		if err != nil {
			errs = append(errs, inFile(name, err))
		}
		documents++
	}
	return documents, errors.Join(errs...)
}

func (p *Pack) checkNamedFiles(name, kind string, doc value.Value) error {
	from := File{Pack: p, Path: name, set: NewSet(p)}
	switch kind {
	case "asset":
		main, err := from.Open(doc.Get("files").Get("main").Text())
		if sha, stated := p.files[main.Path].sha, doc.Get("hash").Text(); err == nil && sha != stated {
			err = fmt.Errorf("%q has the hash %s, and its sidecar says %s", main.Path, sha, stated)
		}
		return err
	case "types":
		for _, definition := range doc.Get("types").Members() {
			for _, script := range definition.Get("scripts").Elements() {
				if relative := script.Get("path"); relative.Defined() {
					if _, err := from.Open(relative.Text()); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}
