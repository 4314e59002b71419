package main

import "time"

func scriptTrials() []trial { return []trial{{"swarm", swarmStep}} }

func swarmStep() []row {
	took := race(100, stepper(start("swarm")))[0]
	return []row{{"A step of `swarm`", ratio(molenJS(82*time.Millisecond), took), "× Molen JS's speed", atLeast(1.5), brief(took)}}
}
