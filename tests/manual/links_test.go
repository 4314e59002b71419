package manual_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`(?m)(?:\]\(|^\[[^\]]+\]: +)([^)\s]+)`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.*)`)
	linkTarget  = regexp.MustCompile(`\]\([^)]*\)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors names a page's headings as GitHub does.
func (p page) anchors() map[string]bool {
	anchors := map[string]bool{}
	for _, h := range heading.FindAllStringSubmatch(p.prose, -1) {
		words := punctuation.ReplaceAllString(linkTarget.ReplaceAllString(strings.ToLower(h[1]), ""), "")
		slug := strings.ReplaceAll(words, " ", "-")
		anchor := slug
		for n := 1; anchors[anchor]; n++ {
			anchor = fmt.Sprint(slug, "-", n)
		}
		anchors[anchor] = true
	}
	return anchors
}

func checkLinks(files fs.FS, p page) (all error) {
	for _, found := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, "code"), -1) {
		if err := resolve(files, p.name, found[1]); err != nil {
			all = errors.Join(all, fmt.Errorf("%s: the link to %s: %w", p.name, found[1], err))
		}
	}
	return all
}

func resolve(files fs.FS, from, target string) error {
	u, err := url.Parse(target)
	if err != nil || u.IsAbs() {
		return err
	}
	name := from
	if u.Path != "" {
		name = path.Join(path.Dir(from), u.Path)
	}
	if u.Fragment == "" {
		_, err := fs.Stat(files, name)
		return err
	}
	text, err := fs.ReadFile(files, name)
	if err == nil && !parsePage(name, string(text)).anchors()[u.Fragment] {
		err = errors.New("no such heading")
	}
	return err
}

func TestEveryLinkResolves(t *testing.T) {
	t.Parallel()
	for _, name := range filesOf(".md") {
		if err := checkLinks(repository, parsePage(name, read(name))); err != nil {
			t.Error(err)
		}
	}
}

func TestABrokenLinkFails(t *testing.T) {
	files := fstest.MapFS{"a.md": {Data: []byte("# `sim run` [X]\n## Two\n## Two\n```sh\n# comment\n```\n")}}
	good := "[a](../a.md#sim-run-x) [b](../a.md#two-1) [c](https://example.com) `d[0](e)`"
	if err := checkLinks(files, parsePage("docs/b.md", good)); err != nil {
		t.Error(err)
	}
	for text, want := range map[string]string{
		"[a](a.md)": "not exist", "![a](../a.png)": "not exist", "[a]: gone.md": "not exist",
		"[`a`](../a.md#three)": "no such heading", "[a](../a.md#comment)": "no such heading",
	} {
		wantError(t, text, checkLinks(files, parsePage("docs/b.md", text)), want)
	}
}
