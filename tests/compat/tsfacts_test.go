package compat

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	tsComment   = regexp.MustCompile(`(?s:/\*.*?\*/)|(?m:^\s*//.*)`)
	tsContainer = regexp.MustCompile(`^ ?(?:export |declare )*(?:interface|namespace|global)\b`)
	tsName      = regexp.MustCompile(`^(?:(?:export|declare|readonly|interface|namespace|type|const|var|function) )*("[^"]*"|[\w$]*)`)
	tsLabel     = regexp.MustCompile(`(\w+|\))\??:`)
	tsWords     = regexp.MustCompile(`(?:\| )?"[^"]*"(?: \| "[^"]*")+`)
	tsOptional  = regexp.MustCompile(`^ ?\w+\?:`)
)

// typeScriptFacts gives a line for each member in some declarations. What can grow without
// harm (an object, a choice of words, optional arguments) has a line for each of its parts.
func typeScriptFacts(declarations string) []string {
	facts := memberFacts("", strings.Join(strings.Fields(tsComment.ReplaceAllString(declarations, "")), " "))
	for _, fact := range facts { // a choice of objects may grow, as a choice of words may
		for strings.HasSuffix(fact, "{…} | {…} | {…}") {
			fact = strings.TrimSuffix(fact, " | {…}")
			facts = append(facts, fact)
		}
	}
	return facts
}

// outside returns the index of the first of some characters that is in no brackets or
// quotes, or else the text's length. A closing bracket counts if it closes none.
func outside(text, characters string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(characters, c) >= 0:
			return i
		case c == '"' || c == '\'':
			i += 1 + strings.IndexByte(text[i+1:], c)
		case strings.HasPrefix(text[i:], "=>"):
			i++
		case strings.IndexByte("([{<", c) >= 0:
			depth++
		case strings.IndexByte(")]}>", c) >= 0:
			depth--
		}
	}
	return len(text)
}

func memberFacts(path, body string) (facts []string) {
	for body != "" {
		end := outside(body, ";")
		if tsContainer.MatchString(body) { // it needs no semicolon
			open := outside(body, "{") + 1
			end = open + outside(body[open:], "}") + 1
		}
		if member := strings.TrimSpace(body[:end]); member != "" {
			facts = append(facts, factsOfMember(path, member)...)
		}
		body = strings.TrimPrefix(body[end:], ";")
	}
	return facts
}

func factsOfMember(path, member string) (facts []string) {
	name := tsName.FindStringSubmatch(member)[1]
	own := strings.TrimPrefix(strings.TrimPrefix(path+"."+name, "."), "global")
	head := ""
	for {
		before, rest, found := strings.Cut(member, "{")
		if head += before; !found {
			break
		}
		end := outside(rest, "}")
		facts = append(facts, memberFacts(own+label(name, head), rest[:end])...)
		head, member = head+"{…}", rest[end+1:]
	}
	head = tsWords.ReplaceAllStringFunc(head, func(choice string) string {
		for word := range strings.SplitSeq(strings.TrimPrefix(choice, "| "), " | ") {
			facts = append(facts, own+" may be "+word)
		}
		return `"…"`
	})
	head, optional := requiredPart(head)
	for _, argument := range optional {
		facts = append(facts, own+" "+argument)
	}
	return append(facts, strings.TrimPrefix(path+": "+head, ": "))
}

// label names the argument or the result whose type begins where head ends.
func label(name, head string) string {
	labels := tsLabel.FindAllStringSubmatch(head, -1)
	if len(labels) == 0 || labels[len(labels)-1][1] == name {
		return ""
	}
	return "(" + strings.Replace(labels[len(labels)-1][1], ")", "result", 1) + ")"
}

// requiredPart takes the optional arguments out of a function's signature.
func requiredPart(signature string) (rest string, optional []string) {
	open := outside(signature, "(:=") + 1
	if open > len(signature) || signature[open-1] != '(' {
		return signature, nil
	}
	end := open + outside(signature[open:], ")")
	var required []string
	for n, list := 1, strings.TrimSpace(signature[open:end]); list != ""; n++ {
		comma := outside(list, ",")
		if argument := list[:comma]; tsOptional.MatchString(argument) {
			optional = append(optional, fmt.Sprintf("argument %d is %s", n, argument))
		} else {
			required = append(required, argument)
		}
		list = strings.TrimLeft(list[comma:], ", ")
	}
	return signature[:open] + strings.Join(required, ", ") + signature[end:], optional
}
