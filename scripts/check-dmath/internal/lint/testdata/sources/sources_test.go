package sources

import "time"

var testsMayUseTheClock = time.Now()
