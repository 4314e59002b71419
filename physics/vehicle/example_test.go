package vehicle_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/vehicle"
)

// newKart returns a world with a single-track kart at full throttle.
func newKart() (*kernel.World, kernel.ID) {
	w, err := kernel.New(kernel.Config{TickRate: 60}, vehicle.Plugin())
	if err != nil {
		log.Fatal(err)
	}
	id, err := w.Spawn(
		kernel.Transforms.With(kernel.Transform{}),
		vehicle.Cars.With(vehicle.Car{Preset: kernel.Some("kart"), Model: kernel.Some(vehicle.SingleTrack)}),
		vehicle.CarInputs.With(vehicle.CarInput{Throttle: kernel.Some(1.0)}),
	)
	if err != nil {
		log.Fatal(err)
	}
	return w, id
}

func stepKart(w *kernel.World, ticks int) {
	for range ticks {
		if err := w.Step(); err != nil {
			log.Fatal(err)
		}
	}
}

func ExamplePlugin() {
	w, kart := newKart()
	stepKart(w, 1200)
	fmt.Printf("%.0f m/s\n", vehicle.CarStates.View(w, kart).Speed)
	// Output: 28 m/s
}

func ExampleRestore() {
	w, kart := newKart()
	stepKart(w, 60)
	saved, _ := vehicle.Snapshot(w, kart)
	stepKart(w, 60)
	first, _ := vehicle.Hash(w, kart)

	if err := vehicle.Restore(w, kart, saved); err != nil {
		log.Fatal(err)
	}
	stepKart(w, 60)
	second, _ := vehicle.Hash(w, kart)
	fmt.Println(first == second)
	// Output: true
}

func ExampleReset() {
	w, kart := newKart()
	if err := vehicle.Reset(w, kart, vehicle.Place{Yaw: kernel.Some(1.5708), Speed: kernel.Some(10.0)}); err != nil {
		log.Fatal(err)
	}
	stepKart(w, 6)
	fmt.Printf("x = %.1f\n", kernel.Transforms.View(w, kart).Pos[0])
	// Output: x = 1.0
}

// A host casts the rays in its own physics, and takes back a force.
func ExampleWheelRays() {
	w, _ := newKart()
	car, _ := w.Spawn(
		kernel.Transforms.With(kernel.Transform{}),
		vehicle.Cars.With(vehicle.Car{Preset: kernel.Some("hatchback"), Hosted: kernel.Some(true)}),
	)
	rays, _ := vehicle.WheelRays(w, car, nil)
	var contacts vehicle.Contacts
	for i, ray := range rays {
		contacts.Wheels[i].Distance = kernel.Some(ray.Origin[1]) // the ground is at y = 0
	}
	if err := vehicle.CarContacts.Set(w, car, contacts); err != nil {
		log.Fatal(err)
	}
	stepKart(w, 1)
	fmt.Printf("the springs hold up %.0f kg\n", vehicle.CarStates.View(w, car).Force[1]/9.81)
	// Output: the springs hold up 1200 kg
}
