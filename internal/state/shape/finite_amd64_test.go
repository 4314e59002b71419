//go:build !purego

package shape

import "testing"

func TestFiniteWithoutAVX512(t *testing.T) {
	defer func(had bool) { hasFastAVX512 = had }(hasFastAVX512)
	hasFastAVX512 = false
	TestFiniteFindsABadNumberAnywhereAndNoneBeyond(t)
}
