package scene

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// keyCodes returns the values of KeyboardEvent.code, from the W3C's "UI Events
// KeyboardEvent code Values".
func keyCodes() []string {
	codes := strings.Fields(`
		Backquote Backslash BracketLeft BracketRight Comma Equal IntlBackslash IntlRo IntlYen Minus Period Quote Semicolon Slash
		AltLeft AltRight Backspace CapsLock ContextMenu ControlLeft ControlRight Enter MetaLeft MetaRight ShiftLeft ShiftRight Space Tab
		Convert KanaMode Lang1 Lang2 Lang3 Lang4 Lang5 NonConvert
		Delete End Help Home Insert PageDown PageUp ArrowDown ArrowLeft ArrowRight ArrowUp
		NumLock NumpadAdd NumpadBackspace NumpadClear NumpadClearEntry NumpadComma NumpadDecimal NumpadDivide NumpadEnter NumpadEqual
		NumpadHash NumpadMemoryAdd NumpadMemoryClear NumpadMemoryRecall NumpadMemoryStore NumpadMemorySubtract NumpadMultiply
		NumpadParenLeft NumpadParenRight NumpadStar NumpadSubtract
		Escape Fn FnLock PrintScreen ScrollLock Pause
		BrowserBack BrowserFavorites BrowserForward BrowserHome BrowserRefresh BrowserSearch BrowserStop Eject LaunchApp1 LaunchApp2
		LaunchMail MediaPlayPause MediaSelect MediaStop MediaTrackNext MediaTrackPrevious Power Sleep
		AudioVolumeDown AudioVolumeMute AudioVolumeUp WakeUp
		Hyper Super Turbo Abort Resume Suspend Again Copy Cut Find Open Paste Props Select Undo Hiragana Katakana Unidentified`)
	for letter := 'A'; letter <= 'Z'; letter++ {
		codes = append(codes, "Key"+string(letter))
	}
	for digit := '0'; digit <= '9'; digit++ {
		codes = append(codes, "Digit"+string(digit), "Numpad"+string(digit))
	}
	return codes
}

var functionKey = regexp.MustCompile(`^F[1-9][0-9]?$`)

// keyAliases maps what people write for a key, in lower case, to its code.
var keyAliases = map[string]string{
	" ": "Space", "spacebar": "Space", "esc": "Escape", "return": "Enter", "del": "Delete", "ins": "Insert",
	"pgup": "PageUp", "pgdn": "PageDown", "ctrl": "ControlLeft", "lctrl": "ControlLeft", "rctrl": "ControlRight",
	"ctrlleft": "ControlLeft", "ctrlright": "ControlRight", "lshift": "ShiftLeft", "rshift": "ShiftRight",
	"leftshift": "ShiftLeft", "rightshift": "ShiftRight", "option": "AltLeft", "cmd": "MetaLeft", "command": "MetaLeft", "win": "MetaLeft",
	"`": "Backquote", `\`: "Backslash", "[": "BracketLeft", "]": "BracketRight", ",": "Comma", "=": "Equal", "+": "Equal",
	"-": "Minus", ".": "Period", "'": "Quote", ";": "Semicolon", "/": "Slash",
}

// keyMeant returns the code that a name which is none was meant to be, or "".
func keyMeant(name string, codes []string) string {
	if code, ok := keyAliases[strings.ToLower(name)]; ok {
		return code
	}
	if upper := strings.ToUpper(name); functionKey.MatchString(upper) {
		return upper
	}
	for _, guess := range []string{name, "Key" + name, "Digit" + strings.TrimPrefix(name, "Key"), "Arrow" + name, name + "Left"} {
		if i := slices.IndexFunc(codes, func(code string) bool { return strings.EqualFold(code, guess) }); i >= 0 {
			return codes[i]
		}
	}
	closest, _, _ := spell.Closest(name, codes)
	return closest
}

// warnOfDeadKeys points out bindings that no browser would report. They stay
// valid, since another host may have names of its own.
func (l *loader) warnOfDeadKeys(doc *source) {
	input, codes := doc.Get("input"), keyCodes()
	check := func(place string, set value.Value) {
		for name := range set.Get("bindings").Members() {
			if slices.Contains(codes, name) || functionKey.MatchString(name) {
				continue
			}
			hint := `keys have the names of KeyboardEvent.code, such as "KeyW" and "ArrowUp"`
			if meant := keyMeant(name, codes); meant != "" {
				hint = fmt.Sprintf("did you mean %q?", meant)
			}
			l.warn(doc.file, fmt.Sprintf("%s.bindings: no key has the code %q; %s", place, name, hint))
		}
	}
	check("input", input)
	for name, profile := range input.Get("profiles").Members() {
		check("input.profiles."+name, profile)
	}
}
