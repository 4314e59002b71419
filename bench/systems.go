package main

import "time"

func systemTrials() []trial { return []trial{{"crowd", crowdStep}} }

func crowdStep() []row {
	took := race(300, stepper(start("crowd")))[0]
	return []row{{"A step of `crowd`", ratio(molenJS(290*time.Millisecond), took), "× Molen JS's speed", atLeast(150), brief(took)}}
}
