package kernel

import "github.com/molen-sim/molen/value"

// A Scene is a scene that is being loaded, as [Plugin].Configure sees it. Package
// scene implements it. It is good until Configure returns. A path is a list of keys
// from the top of the scene's document.
type Scene interface {
	// Get returns a member of the document, which has passed its schema, or undefined.
	Get(key string) value.Value
	// Reject fails the load with err, if that is not nil, as an issue at the path.
	Reject(err error, path ...string)
	// Warn tells of what is valid but probably a mistake.
	Warn(message string)
	// WarnIdle warns of the first entity, or else prefab, that each rule matches.
	WarnIdle(rules ...IdleRule)
	// Check fails the load if check fails on a world that holds the scene's entities, or
	// one prefab's transform and one of the components. These worlds never step, and
	// the plugins that the scene names in "uses" are not set up in them.
	Check(check func(*World) error, components ...Component)
	// Reserve keeps p's components as checked data, but for those that a plugin of the
	// scene defines. The rules and the setup of p apply if its first component is kept.
	// If the scene uses one, and there is a warning, that follows "is plain data here, ".
	Reserve(p Plugin, warning string)

	// ReadFile gives parse the file that the setting at the path names, and returns an
	// error that names the file. Bundles and --watch then include it. If it decides a
	// result, tell [World.Identify] its digest.
	ReadFile(parse func(content []byte) error, path ...string) error
	// ReadDocument is ReadFile for one of molen's kinds of document, such as "terrain".
	ReadDocument(kind string, path ...string) (value.Value, error)
	// Validating reports whether the scene is only being validated, so that a file which
	// a run would leave unread should be checked too.
	Validating() bool
}

// An IdleRule describes entities that are valid, but in which one component does nothing.
type IdleRule struct {
	Component string
	// Lacks is the component whose absence is the mistake, or "". A prefab may be completed
	// later and so is not judged for that, nor is a game whose code may add the component.
	Lacks string
	// When narrows the rule, given all of the entity's components. It may be nil.
	When func(components value.Value) bool
	// Message follows "its COMPONENT". The default is "does nothing, since it has no LACKS".
	Message string
}
