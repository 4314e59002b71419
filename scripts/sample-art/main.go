// Command sample-art writes the samples' sprites and sounds. Run it from the top of the repository.
package main

import (
	"log"
	"os"
	"path/filepath"
)

func main() {
	write("samples/shooter/art/sprites.png", sheet())
	for sample, names := range map[string][]string{
		"shooter":    {"shot", "pop", "crash", "hurt", "pickup", "alarm", "win", "lose"},
		"arena":      {"pop", "hurt", "pickup", "alarm", "win", "lose"},
		"platformer": {"pickup", "pop", "hurt", "alarm", "win", "lose"},
		"duel":       {"shot", "hurt", "crash", "win"},
	} {
		for _, name := range names {
			write(filepath.Join("samples", sample, "art", name+".wav"), wav(sounds[name]))
		}
	}
}

func write(file string, data []byte) {
	err := os.MkdirAll(filepath.Dir(file), 0o755)
	if err == nil {
		err = os.WriteFile(file, data, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
