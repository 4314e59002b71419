package viewer

import "context"

// Checks reports whether the page gives a verdict that a saved file may change: that on a
// fixture, or on recordings that have failed. Taking over ends that.
func (v *Viewer) Checks() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.checks && !v.takenOver
}

// Recheck plays the sources as they are now, and shows them in place of the runs. The page is
// served meanwhile. It reports false if the user has taken over by then, and changes nothing.
func (v *Viewer) Recheck(ctx context.Context, sources ...Source) (bool, error) {
	fresh := &Viewer{game: sources[0].Game}
	if err := fresh.openRuns(ctx, sources); err != nil {
		return false, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.takenOver {
		return false, nil
	}
	if fresh.difference == nil || v.difference != nil && v.difference.Tick == fresh.difference.Tick {
		fresh.tick = v.tick
	}
	v.runs, v.stages, v.difference, v.game, v.edited = fresh.runs, fresh.stages, fresh.difference, fresh.game, false
	v.name = fresh.name
	v.moveTo(fresh.tick)
	v.revision++
	v.notifyOfArt(v.game)
	if v.difference == nil {
		v.notify("Checked again: nothing differs.")
	} else {
		v.notify("Checked again: it fails.")
	}
	if err := v.connect(); err != nil {
		v.notify(err.Error())
	}
	return true, nil
}
