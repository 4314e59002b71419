package corpus

import "sync"

// A Cache loads each scene once, however many fixtures ask for it at a time.
type Cache[T any] struct{ loads sync.Map }

// Get returns what the first load for a file gave. A nil cache keeps nothing.
func (c *Cache[T]) Get(file string, load func() (T, error)) (T, error) {
	if c == nil {
		return load()
	}
	once, _ := c.loads.LoadOrStore(file, sync.OnceValues(load))
	return once.(func() (T, error))()
}
