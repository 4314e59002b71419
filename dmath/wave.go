package dmath

// TriangleWave runs in straight lines through 0, 1, 0, −1 and 0 as phase goes
// from 0 to 1, like Sin(Tau·phase), and repeats. It needs only basic arithmetic,
// so a test's scripted input is easy to make again in any language.
func TriangleWave(phase float64) float64 {
	return 1 - Abs(float64(4*Frac(Frac(phase)+0.25))-2)
}

// SmoothWave is [TriangleWave] with its corners rounded by a cubic. It stays
// within 0.021 of Sin(Tau·phase).
func SmoothWave(phase float64) float64 {
	t := TriangleWave(phase)
	return float64(t * (1.5 - float64(0.5*float64(t*t))))
}
