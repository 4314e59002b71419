package playback

// An EventCount says how many events of one type a step had.
type EventCount struct {
	Type  string
	Count uint32
}

// countEvent adds an event to the summary of a step that runs for the first time.
func (t *Timeline) countEvent(eventType string) {
	if !t.stepIsNew() {
		return
	}
	counts := t.summary.ByType
	i, seen := t.eventSlots[eventType]
	if !seen || i >= len(counts) || counts[i].Type != eventType { // the slot is of an earlier step
		i, counts = len(counts), append(counts, EventCount{Type: eventType})
		t.eventSlots[eventType] = i
	}
	counts[i].Count++
	t.summary.ByType = counts
}
