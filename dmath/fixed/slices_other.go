//go:build !amd64 || purego

package fixed

func addVector(_, _, _ []Q16) int          { return 0 }
func mulVector(_, _, _ []Q16) int          { return 0 }
func dotVector(_, _ []Q16) (Q32, int)      { return 0, 0 }
func overlapVector([]bool, []Box, Box) int { return 0 }
