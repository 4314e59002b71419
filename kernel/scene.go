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
	// ReadFiles is ReadFile for a text file that names others. The file's name is left out
	// of the scene's identity, so the plugin must identify all that it takes from it.
	ReadFiles(parse func(File) error, path ...string) error
	// AddEntities has add called once the scene's prefabs and entities are known. An
	// error from it fails the load, under the name of the file.
	AddEntities(from File, add func(SceneEntities) error)
	// Validating reports whether the scene is only being validated, so that a file which
	// a run would leave unread should be checked too.
	Validating() bool
}

// A File is a text file that a scene depends on.
type File struct {
	Name, Text string // the name is for messages
	// Open reads a file by its path from this one. It refuses one outside the scene's root.
	Open func(relative string) (File, error)
}

// SceneEntities is the entities of a scene that is being loaded. Components are objects by name.
type SceneEntities interface {
	// Prefab returns the components of a prefab or, failing that, of a type.
	Prefab(name string) (value.Value, error)
	// Knows reports whether a component is built in or declared.
	Knows(component string) bool
	// Has reports whether any entity so far has a component.
	Has(component string) bool
	// Check returns what is wrong with an entity's components.
	Check(components value.Value) error
	// Add checks an entity, and puts it after the others. An empty id takes an automatic one.
	Add(id string, components value.Value) error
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
