package road

import "github.com/molen-sim/molen/dmath"

// Presets are the cars that a definition can start from.
var Presets = []struct {
	Name string
	Spec
}{
	{"kart", Spec{
		Mass: 160, Wheelbase: 1.1, Track: 1.1, CenterHeight: 0.24, FrontWeight: 0.44, Size: dmath.Vec3{1.3, 0.26, 1.8},
		WheelRadius: 0.14, Grip: 1.3, RearGrip: 1.15, Rolling: 0.015, SpringRate: 3, Damping: 0.5, AntiRoll: 0.2,
		MaxSteer: 0.45, SteerTime: 0.2, Brakes: 1.8, BrakeBias: 0.65,
		Torque: []dmath.Vec2{{2000, 12}, {6000, 19}, {9500, 20}, {12500, 14}}, EngineInertia: 0.006,
		Gears: []float64{1}, Reverse: 1.5, FinalDrive: 6.4, ShiftTime: 0.1, DiffLock: 0.3, Drag: 0.4,
		Gravity: earth, ABS: true, TractionControl: true, SteerAssist: true,
	}},
	{"hatchback", Spec{
		Mass: 1200, Wheelbase: 2.55, Track: 1.52, CenterHeight: 0.52, FrontWeight: 0.6, Size: dmath.Vec3{1.75, 0.6, 4},
		WheelRadius: 0.31, Grip: 1, RearGrip: 1.15, Rolling: 0.012, SpringRate: 1.6, Damping: 0.5, AntiRoll: 0.4,
		MaxSteer: 0.6, SteerTime: 0.25, Brakes: 1.5, BrakeBias: 0.75,
		Torque: []dmath.Vec2{{900, 120}, {2500, 195}, {4500, 205}, {6500, 160}}, EngineInertia: 0.15,
		Gears: []float64{3.4, 2.05, 1.4, 1.05, 0.82}, Reverse: 3.3, FinalDrive: 3.9, ShiftTime: 0.25, FrontDrive: 1, DiffLock: 0.2, Drag: 0.42,
		Gravity: earth, ABS: true, TractionControl: true, SteerAssist: true,
	}},
	{"sports", Spec{
		Mass: 1400, Wheelbase: 2.6, Track: 1.62, CenterHeight: 0.44, FrontWeight: 0.47, Size: dmath.Vec3{1.9, 0.52, 4.4},
		WheelRadius: 0.33, Grip: 1.2, RearGrip: 1.15, Rolling: 0.012, SpringRate: 2, Damping: 0.55, AntiRoll: 0.4,
		MaxSteer: 0.58, SteerTime: 0.25, Brakes: 1.9, BrakeBias: 0.68,
		Torque: []dmath.Vec2{{1000, 260}, {3500, 430}, {6000, 450}, {7600, 380}}, EngineInertia: 0.2,
		Gears: []float64{3.2, 2.15, 1.6, 1.25, 1.02, 0.85}, Reverse: 3.2, FinalDrive: 3.5, ShiftTime: 0.15, DiffLock: 0.4, Drag: 0.42, Downforce: 0.3,
		Gravity: earth, ABS: true, TractionControl: true, SteerAssist: true,
	}},
	{"rally", Spec{
		Mass: 1250, Wheelbase: 2.55, Track: 1.62, CenterHeight: 0.52, FrontWeight: 0.54, Size: dmath.Vec3{1.82, 0.52, 4.1},
		WheelRadius: 0.32, Grip: 1.1, RearGrip: 1.12, Rolling: 0.015, SpringRate: 1.5, Damping: 0.6, AntiRoll: 0.5,
		MaxSteer: 0.65, SteerTime: 0.2, Brakes: 1.7, BrakeBias: 0.72,
		Torque: []dmath.Vec2{{1100, 220}, {3200, 420}, {5500, 390}, {7200, 290}}, EngineInertia: 0.16,
		Gears: []float64{3.2, 2.25, 1.7, 1.33, 1.08, 0.9}, Reverse: 3.2, FinalDrive: 4.4, ShiftTime: 0.1,
		FrontDrive: 0.45, DiffLock: 0.4, CenterLock: 0.5, Drag: 0.5, Downforce: 0.25,
		Gravity: earth, ABS: true, TractionControl: true, SteerAssist: true,
	}},
	{"truck", Spec{
		Mass: 6500, Wheelbase: 4, Track: 2.1, CenterHeight: 0.9, FrontWeight: 0.48, Size: dmath.Vec3{2.4, 1, 6.4},
		WheelRadius: 0.48, Grip: 0.8, RearGrip: 1.15, Rolling: 0.01, SpringRate: 1.5, Damping: 0.55, AntiRoll: 0.6,
		MaxSteer: 0.65, SteerTime: 0.4, Brakes: 1.2, BrakeBias: 0.65,
		Torque: []dmath.Vec2{{600, 700}, {1200, 1150}, {2000, 1100}, {2800, 800}}, EngineInertia: 1.2,
		Gears: []float64{5.2, 3.3, 2.2, 1.55, 1.15, 0.88}, Reverse: 5, FinalDrive: 4.3, ShiftTime: 0.4, DiffLock: 0.3, Drag: 3,
		Gravity: earth, ABS: true, TractionControl: true, SteerAssist: true,
	}},
	{"openWheeler", Spec{
		Mass: 720, Wheelbase: 3, Track: 1.65, CenterHeight: 0.3, FrontWeight: 0.45, Size: dmath.Vec3{1.85, 0.34, 4.8},
		WheelRadius: 0.33, Grip: 1.55, RearGrip: 1.15, Rolling: 0.015, SpringRate: 3.2, Damping: 0.55, AntiRoll: 0.2,
		MaxSteer: 0.45, SteerTime: 0.2, Brakes: 3.8, BrakeBias: 0.6,
		Torque: []dmath.Vec2{{3000, 190}, {7000, 320}, {10500, 335}, {12500, 290}}, EngineInertia: 0.06,
		Gears: []float64{2.8, 2.15, 1.75, 1.46, 1.25, 1.1, 0.98}, Reverse: 3, FinalDrive: 5, ShiftTime: 0.05, DiffLock: 0.4, Drag: 0.8, Downforce: 1.8,
		Gravity: earth, ABS: true, TractionControl: true, SteerAssist: true,
	}},
}
