package main

func storageTrials() []trial { return nil }
