// Package inflation bounds what compressed data may inflate to. Parsed JSON takes up to 16 times
// the memory of its text, so a limit on size alone would let a few kilobytes ask for gigabytes.
package inflation

import "encoding/binary"

// Data inflates to at most the grace, and MaxRatio bytes for each one stored.
const (
	MaxRatio = 16
	Grace    = 8 << 20
)

// Most returns the size that some stored bytes may inflate to.
func Most(stored int64) int64 { return Grace + MaxRatio*stored }

// LeastStored is the inverse of [Most].
func LeastStored(inflated int) int { return (inflated - Grace + MaxRatio - 1) / MaxRatio }

// Pad appends, if n is positive, a skippable Zstandard frame that holds n bytes. A writer makes up
// with it for data that compresses too well.
func Pad(b []byte, n int) []byte {
	if n <= 0 {
		return b
	}
	const skippable = 0x184D2A50
	b = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(b, skippable), uint32(n))
	return append(b, make([]byte, n)...)
}
