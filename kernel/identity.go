package kernel

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/value"
)

// An Identity says what a world was made of. It explains why two runs differ,
// and is no part of any hash.
type Identity struct {
	StateFormat int
	Version     string   // the game's own, or "" if it declares none
	Systems     []string // those that run in every step, in order
	// Parts has a digest of each thing that was authored, as [World.Identify] was
	// told, and the fingerprint of each plugin, under `plugin "NAME"`.
	Parts map[string]string
	// Details says more of some parts: under the name of each is a tree of digests,
	// by key or by file. It only words a change, and never decides that there is one.
	Details value.Value
}

// identityState is what a world's [Identity] is made from.
type identityState struct {
	versions
	parts   map[string]string
	details map[string]func() value.Value // by part
}

// Identify adds a part, such as `script "ai"`, to the world's identity, or
// replaces its digest.
func (w *World) Identify(part, digest string) {
	w.identity.parts[part] = digest
	delete(w.identity.details, part)
}

// Identity returns the world's identity. The first call runs the plugins' probes.
func (w *World) Identity() Identity {
	for _, p := range w.plugins.list {
		part := fmt.Sprintf("plugin %q", p.Name)
		if _, known := w.identity.parts[part]; !known {
			fingerprint, err := p.Fingerprint()
			if err != nil {
				fingerprint = err.Error()
			}
			w.identity.parts[part] = fingerprint
		}
	}
	var details []value.Member
	for _, part := range slices.Sorted(maps.Keys(w.identity.details)) {
		details = append(details, value.M(part, w.identity.details[part]()))
	}
	id := Identity{StateFormat: StateFormat, Version: w.identity.version, Parts: maps.Clone(w.identity.parts)}
	for _, s := range w.schedule.systems {
		if s.needed == nil {
			id.Systems = append(id.Systems, s.name)
		}
	}
	if len(details) > 0 {
		id.Details = value.Object(details...)
	}
	return id
}

// Changes says, a phrase for each, how now differs from id. Nothing differs from
// the zero Identity, which is that of a file that has none.
func (id Identity) Changes(now Identity) (changes []string) {
	if id.StateFormat == 0 || now.StateFormat == 0 {
		return nil
	}
	if id.StateFormat != now.StateFormat {
		changes = append(changes, fmt.Sprintf("the state format went from %d to %d", id.StateFormat, now.StateFormat))
	}
	if id.Version != now.Version {
		changes = append(changes, fmt.Sprintf("the game went from %s to %s", versionName(id.Version), versionName(now.Version)))
	}
	for _, part := range slices.Sorted(maps.Keys(id.Parts)) {
		if digest, kept := now.Parts[part]; !kept {
			changes = append(changes, part+" is gone")
		} else if digest != id.Parts[part] && id.Parts[part] != "" { // a plugin that had no probe left nothing to compare
			changes = append(changes, part+" changed"+changedDetails(id.Details.Get(part), now.Details.Get(part)))
		}
	}
	for _, part := range slices.Sorted(maps.Keys(now.Parts)) {
		if _, had := id.Parts[part]; !had {
			changes = append(changes, part+" is new")
		}
	}
	if !slices.Equal(id.Systems, now.Systems) {
		changes = append(changes, fmt.Sprintf("the systems were [%s], and are [%s]", strings.Join(id.Systems, ", "), strings.Join(now.Systems, ", ")))
	}
	return changes
}

// JSON returns the identity as files hold it.
func (id Identity) JSON() value.Value {
	var parts []value.Member
	for _, part := range slices.Sorted(maps.Keys(id.Parts)) {
		parts = append(parts, value.M(part, value.String(id.Parts[part])))
	}
	var version value.Value
	if id.Version != "" {
		version = value.String(id.Version)
	}
	return value.Object(
		value.M("stateFormat", value.Int(id.StateFormat)),
		value.M("version", version),
		value.M("systems", value.ArrayOf(len(id.Systems), func(i int) value.Value { return value.String(id.Systems[i]) })),
		value.M("parts", value.Object(parts...)),
		value.M("details", id.Details),
	)
}

// IdentityFromJSON is the inverse of [Identity.JSON]. Since an identity only
// explains, it passes over whatever it does not understand.
func IdentityFromJSON(doc value.Value) Identity {
	format, _ := doc.Get("stateFormat").Int()
	id := Identity{StateFormat: int(int32(format)), Version: doc.Get("version").Text(), Parts: map[string]string{}, Details: doc.Get("details")}
	for _, name := range doc.Get("systems").Elements() {
		id.Systems = append(id.Systems, name.Text())
	}
	for part, digest := range doc.Get("parts").Members() {
		id.Parts[part] = digest.Text()
	}
	return id
}

// maxNamedDetails is how many of a part's changed details a phrase lists.
const maxNamedDetails = 4

// mainDetail is the key, among a part's details, of the thing that the part is
// named for, such as a script's code. A change of that alone needs no more words.
const mainDetail = "its code"

// changedDetails says where two versions of a part differ, as " (config.speed)".
// It returns "" if either lacks details, or if only their order changed.
func changedDetails(before, after value.Value) string {
	if before.Kind() != value.KindObject || after.Kind() != value.KindObject {
		return ""
	}
	names := appendChanged(nil, nil, before, after)
	if len(names) == 0 || slices.Equal(names, []string{mainDetail}) {
		return ""
	}
	if more := len(names) - maxNamedDetails; more > 0 {
		names = append(names[:maxNamedDetails], fmt.Sprintf("and %d more", more))
	}
	return " (" + strings.Join(names, ", ") + ")"
}

func appendChanged(names, path []string, before, after value.Value) []string {
	switch {
	case value.Identical(before, after):
		return names
	case !before.Defined():
		return append(names, value.FormatPath(path)+" is new")
	case !after.Defined():
		return append(names, value.FormatPath(path)+" is gone")
	case before.Kind() != value.KindObject || after.Kind() != value.KindObject:
		return append(names, value.FormatPath(path))
	}
	had := len(names)
	for key := range value.Merge(before, after).Members() {
		names = appendChanged(names, append(slices.Clip(path), key), before.Get(key), after.Get(key))
	}
	if len(names) == had && len(path) > 0 {
		names = append(names, "the order of "+value.FormatPath(path))
	}
	return names
}
