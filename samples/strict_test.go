package samples_test

import "testing"

func TestSamplesHaveNoSlips(t *testing.T) { molen(t, "replay", ".", "--strict") }
