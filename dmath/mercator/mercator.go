// Package mercator is the Web Mercator projection, with the same bits on every platform.
// Angles are in degrees. On the map, +x is east and +z is south.
package mercator

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
)

const (
	// Radius is the Earth's at the equator, in metres.
	Radius = 6378137
	// MaxLatitude is where the map ends, which makes it square.
	MaxLatitude = 85.0511287798066
	// MaxLevel is the finest level of tiles.
	MaxLevel = 30

	halfSide = Radius * float64(dmath.Pi)
)

// Project returns a place's x and z on the map. A latitude beyond the map counts as its edge.
func Project(longitude, latitude float64) (dmath.Vec2, error) {
	p := dmath.Vec2{float64(Radius * radians(longitude)), 0}
	if !dmath.IsFinite(p[0]) || !dmath.IsFinite(latitude) {
		return dmath.Vec2{}, fmt.Errorf("longitude is %v and latitude is %v; expected finite degrees", longitude, latitude)
	}
	if latitude != 0 {
		p[1] = -float64(Radius * dmath.Log(dmath.Tan(dmath.Pi/4+float64(onMap(latitude)/2))))
	}
	return p, nil
}

// Unproject returns the place at a point of the map.
func Unproject(p dmath.Vec2) (longitude, latitude float64, err error) {
	if err := checkPoint(p); err != nil {
		return 0, 0, err
	}
	north := float64(2*dmath.Atan(dmath.Exp(float64(-p[1]/Radius)))) - dmath.Pi/2
	return degrees(float64(p[0] / Radius)), degrees(north), nil
}

// MetersPerUnit returns how many metres of ground one unit of the map covers at a latitude.
func MetersPerUnit(latitude float64) (float64, error) {
	if !dmath.IsFinite(latitude) {
		return 0, fmt.Errorf("latitude is %v; expected finite degrees", latitude)
	}
	return dmath.Cos(onMap(latitude)), nil
}

// Tile returns the tile that holds a point, or else the nearest. At level n the map has 2ⁿ
// tiles a side, counted from the north-west.
func Tile(p dmath.Vec2, level int) (column, row int, err error) {
	if level < 0 || level > MaxLevel {
		return 0, 0, fmt.Errorf("level is %d; expected 0 to %d", level, MaxLevel)
	}
	if err := checkPoint(p); err != nil {
		return 0, 0, err
	}
	count := 1 << level
	side := float64(2 * halfSide / float64(count))
	index := func(at float64) int { return dmath.ClampInt(dmath.Floor(float64((at+halfSide)/side)), 0, count-1) }
	return index(p[0]), index(p[1]), nil
}

func checkPoint(p dmath.Vec2) error {
	if !dmath.IsFinite(p[0]) || !dmath.IsFinite(p[1]) {
		return fmt.Errorf("the point is %v; expected finite numbers", p)
	}
	return nil
}

func onMap(latitude float64) float64 {
	return radians(dmath.Clamp(latitude, -MaxLatitude, MaxLatitude))
}

// radians multiplies first, as Molen's projection does. dmath.Radians divides first, and rounds otherwise.
func radians(angle float64) float64 { return float64(float64(angle*dmath.Pi) / 180) }

func degrees(angle float64) float64 { return float64(float64(angle*180) / dmath.Pi) }
