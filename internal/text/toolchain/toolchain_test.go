package toolchain

import (
	"sort"
	"strings"
	"testing"
	"unicode"
)

// If this fails after a change of Go, the new release changes what games compute.
func TestThisBuildHasThePinnedTablesAndSort(t *testing.T) {
	if err := CheckUnicode(); err != nil {
		t.Errorf("%v (%#x)", err, digestOfUnicode(unicode.SimpleFold))
	}
	if err := CheckSort(); err != nil {
		t.Errorf("%v (%#x)", err, digestOfSort(sort.Stable))
	}
}

func TestAnotherTableOrSortIsRefused(t *testing.T) {
	unicode16 := func(c rune) rune { // it gave U+0264 a capital
		if c == 0x264 {
			return 0xA7CB
		}
		return unicode.SimpleFold(c)
	}
	for _, err := range []error{
		compare("tables", digestOfUnicode(unicode16), unicodeDigest),
		compare("order", digestOfSort(sort.Sort), sortDigest),
	} {
		if err == nil || !strings.Contains(err.Error(), "GOTOOLCHAIN") {
			t.Errorf("got %v, want a refusal", err)
		}
	}
}
