package compat

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
)

func molen(args ...string) (stdout, stderr string, exit int) {
	var out, errs strings.Builder
	exit = cli.Program{}.Run(context.Background(), args, &out, &errs)
	return out.String(), errs.String(), exit
}

// choices returns the words that completion offers after a command line.
func choices(args ...string) (words []string) {
	out, _, _ := molen(slices.Concat([]string{"__complete"}, args, []string{""})...)
	offered, ok := strings.CutSuffix(out, ":4\n") // any other directive is about files
	for line := range strings.Lines(offered) {
		if word := strings.Fields(line)[0]; ok && !strings.HasPrefix(word, "-") {
			words = append(words, word)
		}
	}
	return words
}

var (
	flagRow     = regexp.MustCompile(`(?m)^  (?:(-\w),|   ) (--[\w-]+)((?: \S+)?)  (.*(?:\n {8,}.*)*)`)
	flagDefault = regexp.MustCompile(` \(default (\S+)\)$`)
)

// flagFacts reads a command's help. A default that is told in words is left out, as wording is.
func flagFacts(command, help string) (facts, valued []string) {
	_, table, _ := strings.Cut(help, "\nFlags:\n")
	for _, row := range flagRow.FindAllStringSubmatch(table, -1) {
		short, name, kind, usage := row[1], row[2], row[3], strings.Join(strings.Fields(row[4]), " ")
		line := command + " " + name + kind
		if usual := flagDefault.FindStringSubmatch(usage); usual != nil {
			line += " = " + usual[1]
		}
		if facts = append(facts, line); short != "" {
			facts = append(facts, command+" "+short+" is "+name)
		}
		if kind != "" {
			valued = append(valued, name)
		}
	}
	return facts, valued
}

func commandFacts(t *testing.T, path []string) []string {
	command := strings.Join(slices.Concat([]string{"molen"}, path), " ")
	help, _, _ := molen(slices.Concat(path, []string{"--help"})...)
	facts, valued := flagFacts(command, help)
	if len(facts) == 0 {
		t.Errorf("found no flag in the help of %s:\n%s", command, help)
	}
	for _, name := range valued {
		for _, word := range choices(slices.Concat(path, []string{name})...) {
			facts = append(facts, command+" "+name+" takes "+word)
		}
	}
	for _, word := range choices(path...) {
		if strings.Contains(help, command+" COMMAND\n") {
			facts = append(facts, commandFacts(t, slices.Concat(path, []string{word}))...)
		} else if command != "molen help" {
			facts = append(facts, command+" takes "+word)
		}
	}
	return append(facts, command)
}

func TestCommands(t *testing.T) { checkListing(t, "commands.txt", commandFacts(t, nil)) }

func TestCommandsCatchABreak(t *testing.T) {
	help, _, _ := molen("bot", "--help")
	checkEdits(t, help, func(help string) []string { facts, _ := flagFacts("molen bot", help); return facts }, []edit{
		{"--seat ", "--chair ", true},
		{"-h, --help", "    --help", true},
		{"--seat SEAT", "--seat N", true},
		{"(default 240)", "(default 300)", true},
		{"(default 1)", "(default 0)", true},
		{"    --room", "-r, --room", false},
		{"the room's", "a room's", false},
	})
}

// keyFacts lists the keys that a JSON Schema allows, and the words that each may hold.
func keyFacts(path string, schema any) (facts []string) {
	switch schema := schema.(type) {
	case []any:
		for _, variant := range schema {
			facts = append(facts, keyFacts(path, variant)...)
		}
	case map[string]any:
		words, _ := schema["enum"].([]any)
		if word, ok := schema["const"]; ok {
			words = append(words, word)
		}
		for _, word := range words {
			facts = append(facts, fmt.Sprintf("%s takes %v", path, word))
		}
		for _, group := range []string{"properties", "$defs"} {
			members, _ := schema[group].(map[string]any)
			for key, member := range members {
				facts = append(append(facts, path+"."+key), keyFacts(path+"."+key, member)...)
			}
		}
		for keyword, step := range map[string]string{"items": "[]", "additionalProperties": ".*", "anyOf": "", "oneOf": "", "allOf": "", "then": "", "else": ""} {
			facts = append(facts, keyFacts(path+step, schema[keyword])...)
		}
	}
	return facts
}

func documentFacts(kind, schema string) []string {
	var parsed any
	must.Do(json.Unmarshal([]byte(schema), &parsed))
	return keyFacts(kind, parsed)
}

func TestDocuments(t *testing.T) {
	var facts []string
	for _, kind := range choices("schema") {
		schema, _, _ := molen("schema", kind)
		facts = append(facts, documentFacts(kind, schema)...)
	}
	checkListing(t, "documents.txt", facts)
}

func TestDocumentsCatchABreak(t *testing.T) {
	schema, _, _ := molen("schema", "scene")
	checkEdits(t, schema, func(schema string) []string { return documentFacts("scene", schema) }, []edit{
		{`"tickRate"`, `"rate"`, true},
		{`"lookOffset"`, `"aim"`, true},
		{`"rewrite"`, `"delay"`, true},
		{`"description": "`, `"description": "Now: `, false},
	})
}
