package calls

import "game/library"

func uses(box library.Box[float64]) {
	_ = library.Ease(1)  // want `library.Ease -> library.even -> library.odd -> deep.Curve -> math.Exp \(game/library/deep/deep.go:5\)`
	_ = library.Ease     // want `library.Ease can differ`
	_ = library.Sine(1)  // want `library.Sine -> math.Sin`
	_ = library.Lookup() // want `library.Lookup -> library.table -> library.fill -> math.Cos`
	_ = box.Area()       // want `library.Box.Area -> float product without a barrier`
	_ = library.Exempt(library.Exact(1))
}
