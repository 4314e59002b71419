package storage

import "testing"

func TestOnlySlotsInOrderCountUp(t *testing.T) {
	for wrong := range 65 { // the last is none
		var slots [65]int32
		for i := range slots {
			slots[i] = 1<<20 + int32(i)
		}
		slots[wrong] ^= 1 << (wrong % 31)
		word := (*[64]int32)(slots[:])
		if fast, plain := countsUp(word, 1<<20), countsUpPlain(word, 1<<20); fast != (wrong == 64) || plain != fast {
			t.Errorf("with slot %d wrong, countsUp is %v and its twin %v", wrong, fast, plain)
		}
	}
}
