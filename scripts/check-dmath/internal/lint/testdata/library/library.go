package library

import (
	"math"

	"game/library/deep"
)

var (
	Sine  = math.Sin
	table [4]float64
)

func init() { fill() }

func fill() { table[0] = math.Cos(1) }

func Lookup() float64 { return table[0] }

func Ease(x float64) float64 { return even(x) }

func even(x float64) float64 { return odd(x) }

func odd(x float64) float64 { return even(x) + deep.Curve(x) }

type Box[T ~float64] struct{ Side T }

func (b *Box[T]) Area() T { return b.Side * b.Side }

func Exact(x float64) float64 { return math.Sqrt(x) }

func Exempt(x float64) int { return int(x) } //dmath:allow x is a small count
