package source

import (
	"fmt"
	"regexp"
)

// The limits on TypeScript that costs esbuild far more than its length. They hold
// whatever a file is called, since any that imports may be read as TypeScript.
const (
	maxNamespaces = 32
	maxRereads    = 4
)

// EnumProblem is what to say of an enum.
const EnumProblem = "an enum is not just type syntax; use an object with `as const`"

const gap = `(\s|//.*\n|/\*([^*]|\*+[^*/])*\*+/)`

var enumHead = regexp.MustCompile(`^` + gap + `+[\pL\pN_$\\]+` + gap + `*\{`)

// declaration follows enums and namespaces. It is called just past each word.
func (s *scanner) declaration(word string) (problem string) {
	if s.lastWord == "declare" && !s.lineBreak && s.ambient == 0 {
		s.ambient = len(s.levels)
	}
	if s.lastWord == "namespace" || s.lastWord == "module" || s.nameParts > 0 && s.last == '.' {
		s.nameParts++
	} else {
		s.nameParts = 0
	}
	if s.level().namespaces+s.nameParts > maxNamespaces {
		return fmt.Sprintf("namespaces nest more than %d deep", maxNamespaces)
	}
	// esbuild works out an enum's members, and each string may be twice the last.
	if word == "enum" && s.last != '.' && s.ambient == 0 && enumHead.MatchString(s.text[s.at:]) {
		return EnumProblem
	}
	return ""
}

// conditionals follows the ?: of one expression. In `a ? (b) : c => d`, c may be
// a return type. esbuild reads d twice to find out, and so doubles at each nesting.
type conditionals struct {
	unanswered int  // each ? that has had no colon
	mayBeType  bool // the scanner is at c
	rereads    int  // each d that it is in
}

func (k *conditionals) question() { k.unanswered, k.mayBeType = k.unanswered+1, false }

func (k *conditionals) colon(afterGroup bool) {
	if k.unanswered > 0 {
		k.unanswered, k.mayBeType = k.unanswered-1, afterGroup
	} else if !afterGroup && k.rereads > 0 {
		k.rereads-- // c was a type, and d ends here
	}
}

func (k *conditionals) arrow() {
	if k.mayBeType {
		k.mayBeType, k.rereads = false, k.rereads+1
	}
}
