package scene

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A pluginSet is a scene's plugins once they are configured, and what they asked for meanwhile.
type pluginSet struct {
	builtIn, used []kernel.Plugin
	hasGameCode   bool // one of used is the game's and not molen's

	warnings []string
	idle     []idleRule
	checks   []worldCheck
	reserved []reservation

	additions []addition
}

// A reservation is the arguments of [kernel.Scene].Reserve.
type reservation struct {
	kernel.Plugin
	warning string
}

// A worldCheck is the arguments of [kernel.Scene].Check.
type worldCheck struct {
	check      func(*kernel.World) error
	components []kernel.Component
}

// configure returns the plugins of a scene: those that every scene has, and then each
// that it names in "uses", once.
func (l *loader) configure(doc *source) (*pluginSet, error) {
	if err := l.checkPluginNames(); err != nil {
		return nil, err
	}
	if err := l.openPacks(); err != nil {
		return nil, err
	}
	c := &configurer{loader: l, doc: doc}
	for _, p := range stock.BuiltIn() {
		if err := c.add(&c.set.builtIn, p, false); err != nil {
			return nil, err
		}
	}
	if p := stock.Figures(l.Plugins...); !l.Bare && p.Components != nil {
		c.set.builtIn = append(c.set.builtIn, p)
	}
	if err := c.add(&c.set.builtIn, stock.Ambient(), false); err != nil {
		return nil, err
	}
	available := slices.Concat(l.Plugins, stock.Plugins()) // a game's own comes first, so a new one of ours breaks no game
	names := make([]string, len(available))
	for i, p := range available {
		names[i] = p.Name
	}
	added := make([]bool, len(available))
	for i, entry := range doc.Get("uses").Elements() {
		at := slices.Index(names, entry.Text())
		if at < 0 {
			doc.flag(&value.Error{
				Message: fmt.Sprintf("this program has no plugin %q", entry.Text()),
				Hint:    spell.Hint(entry.Text(), names),
			}, "uses", strconv.Itoa(i))
		} else if !added[at] {
			added[at] = true
			if err := c.add(&c.set.used, available[at], at < len(l.Plugins)); err != nil {
				return nil, err
			}
		}
	}
	for i, p := range available {
		declared, _ := value.Parse(cmp.Or(p.Settings, "{}")) // reading the scene has checked it
		for key := range declared.Members() {
			if !added[i] && doc.Get(key).Defined() {
				c.Warn(fmt.Sprintf(`%s has no effect: "uses" lacks the plugin %q`, key, p.Name))
			}
		}
	}
	return &c.set, l.report(doc) // without its plugins, its components mean nothing
}

// checkPluginNames checks all that a scene may use, since "uses" would take the
// first of two with one name in silence.
func (l *loader) checkPluginNames() error {
	if len(l.Plugins) == 0 {
		return nil
	}
	names := make([]kernel.Plugin, len(l.Plugins))
	for i, p := range l.Plugins {
		names[i].Name = p.Name
	}
	_, err := kernel.New(kernel.Config{}, names...)
	return err
}

// A configurer is the [kernel.Scene] that plugins see.
type configurer struct {
	loader *loader
	doc    *source
	set    pluginSet

	forGame bool  // the plugin being configured is the game's
	readErr error // the last from reading a file, which needs no further context
}

// add configures a plugin, and appends it to a list unless that leaves it without a name.
func (c *configurer) add(list *[]kernel.Plugin, p kernel.Plugin, forGame bool) error {
	c.forGame, c.set.hasGameCode = forGame, c.set.hasGameCode || forGame
	if name := p.Name; p.Configure != nil {
		err := p.Configure(c, &p)
		if err != nil && errors.Is(err, c.readErr) {
			return err
		} else if err != nil {
			if name != "" {
				err = fmt.Errorf("plugin %q: %w", name, err)
			}
			return c.loader.naming(c.doc.file, err)
		}
	}
	if p.Name != "" {
		*list = append(*list, p)
	}
	return nil
}

func (c *configurer) Get(key string) value.Value       { return c.doc.Get(key) }
func (c *configurer) Reject(err error, path ...string) { c.doc.flag(err, path...) }
func (c *configurer) Warn(message string)              { c.set.warnings = append(c.set.warnings, message) }
func (c *configurer) Validating() bool                 { return c.loader.validating }

func (c *configurer) WarnIdle(rules ...kernel.IdleRule) {
	for _, rule := range rules {
		c.set.idle = append(c.set.idle, idleRule{rule, c.forGame})
	}
}

func (c *configurer) Check(check func(*kernel.World) error, components ...kernel.Component) {
	c.set.checks = append(c.set.checks, worldCheck{check, components})
}

func (c *configurer) Reserve(p kernel.Plugin, warning string) {
	c.set.reserved = append(c.set.reserved, reservation{p, warning})
}

const pngSignature = "\x89PNG\r\n\x1a\n"

func (c *configurer) ReadFile(parse func([]byte) error, path ...string) error {
	return c.withFile(path, func(file string) error {
		content, err := c.loader.bytes(file)
		if err != nil {
			return err
		}
		if err = parse(content); err != nil && strings.HasSuffix(strings.ToLower(file), ".png") {
			err = cmp.Or(textfile.Mangled(bytes.NewReader(content), pngSignature), err)
		}
		return c.loader.naming(file, err)
	})
}

func (c *configurer) ReadDocument(kind string, path ...string) (content value.Value, err error) {
	err = c.withFile(path, func(file string) error {
		doc, err := c.loader.read(kind, file)
		if err == nil {
			content = doc.Value
		}
		return err
	})
	return content, err
}

// withFile calls read with the file that the setting at a path names. It first checks
// every path under the same top-level key, so that one report has them all.
func (c *configurer) withFile(path []string, read func(file string) error) error {
	var file string
	document.MapPaths(c.doc.Value, c.loader.settings, func(relative string, place []string) string {
		if len(path) > 0 && place[0] == path[0] {
			resolved, err := c.loader.resolve(c.doc.file, relative)
			c.doc.flag(err, place...)
			if slices.Equal(place, path) {
				file = resolved
			}
		}
		return relative
	})
	if file == "" && len(c.doc.issues) == 0 {
		c.doc.flag(value.Mismatch(`a setting with "format": "path"`, value.Value{}), path...)
	}
	if c.readErr = c.loader.report(c.doc); c.readErr == nil {
		c.readErr = read(file)
	}
	return c.readErr
}
