package mrec

import (
	"bytes"

	"github.com/molen-sim/molen/keyframe"
)

// Pair returns readers of the same two files, for one goroutine to compare them. A keyframe
// that both hold, or that is asked for again, is parsed once and takes memory once.
func Pair(a, b *Reader) (first, second *Reader) {
	first, second = new(*a), new(*b)
	first.shared = &sharedKeyframes{}
	second.shared = first.shared
	return first, second
}

// sharedKeyframes are the last two that were parsed.
type sharedKeyframes [2]parsedKeyframe

type parsedKeyframe struct {
	stored   []byte
	keyframe *keyframe.Keyframe
}

func (s *sharedKeyframes) get(r *Reader, c Chunk) (*keyframe.Keyframe, error) {
	stored, err := r.stored(c, nil)
	if err != nil {
		return nil, err
	}
	for _, p := range s {
		if p.keyframe != nil && p.keyframe.Tick() == c.Tick && bytes.Equal(p.stored, stored) {
			return p.keyframe, nil
		}
	}
	s[0], s[1] = s[1], parsedKeyframe{}
	k, err := r.parseKeyframe(c)
	s[1] = parsedKeyframe{stored, k}
	return k, err
}
