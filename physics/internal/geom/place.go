package geom

// A Pose is a position and a rotation.
type Pose struct {
	Pos Vec  `json:"pos"`
	Rot Quat `json:"rot"`
}

// Apply takes a point out of the pose's frame.
func (p *Pose) Apply(v Vec) Vec { return p.Pos.Add(p.Rot.Rotate(v)) }

// Undo takes a point into the pose's frame.
func (p *Pose) Undo(v Vec) Vec { return p.Rot.Conj().Rotate(v.Sub(p.Pos)) }

// Then returns the pose of a child that is at local within p.
func (p *Pose) Then(local *Pose) Pose { return Pose{p.Apply(local.Pos), p.Rot.Mul(local.Rot)} }

// Within returns p as seen from another pose.
func (p *Pose) Within(outer *Pose) Pose { return Pose{outer.Undo(p.Pos), outer.Rot.Conj().Mul(p.Rot)} }

// Frame returns the pose in the form that is quicker for many points.
func (p *Pose) Frame() Frame { return Frame{p.Pos, p.Rot.Mat()} }

// A Frame is a pose with a matrix for its rotation.
type Frame struct {
	Pos Vec
	Rot Mat
}

// Apply takes a point out of the frame.
func (f *Frame) Apply(v Vec) Vec { return f.Pos.Add(f.Rot.Apply(v)) }

// Undo takes a point into the frame.
func (f *Frame) Undo(v Vec) Vec { return f.Rot.Undo(v.Sub(f.Pos)) }

// Within returns f as seen from another frame.
func (f *Frame) Within(outer *Frame) Frame {
	return Frame{outer.Undo(f.Pos), Mat{outer.Rot.Undo(f.Rot.X), outer.Rot.Undo(f.Rot.Y), outer.Rot.Undo(f.Rot.Z)}}
}

// A Box is the space between two corners, along the axes.
type Box struct{ Min, Max Vec }

// Overlaps reports whether the boxes share a point.
func (a *Box) Overlaps(b *Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z
}

// Holds reports whether all of b is in a.
func (a *Box) Holds(b *Box) bool {
	return a.Min.X <= b.Min.X && b.Max.X <= a.Max.X && a.Min.Y <= b.Min.Y && b.Max.Y <= a.Max.Y && a.Min.Z <= b.Min.Z && b.Max.Z <= a.Max.Z
}

// Grown returns the box with a margin on every side.
func (a *Box) Grown(margin float64) Box {
	m := Vec{margin, margin, margin}
	return Box{a.Min.Sub(m), a.Max.Add(m)}
}

// Union returns the smallest box that holds both.
func (a *Box) Union(b *Box) Box {
	return Box{
		Vec{min(a.Min.X, b.Min.X), min(a.Min.Y, b.Min.Y), min(a.Min.Z, b.Min.Z)},
		Vec{max(a.Max.X, b.Max.X), max(a.Max.Y, b.Max.Y), max(a.Max.Z, b.Max.Z)},
	}
}
