package deep

import "math"

func Curve(x float64) float64 { return math.Exp(x) }
