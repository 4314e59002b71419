package samples

import "embed"

// Templates holds what molen new copies: a folder for each game, without its
// README and its largest recordings.
//
//go:embed arena/*.json arena/gen arena/scripts
//go:embed circuit/scene.json circuit/tsconfig.json circuit/keys.*.json circuit/gen circuit/scripts
//go:embed duel/*.json duel/gen duel/scripts
//go:embed glide/*.json glide/gen glide/scripts
//go:embed marbles/scene.json marbles/tsconfig.json marbles/race.*.json marbles/gen marbles/scripts
//go:embed platformer/*.json platformer/gen platformer/scripts
//go:embed skirmish/*.json skirmish/gen skirmish/scripts
//go:embed towers/*.json towers/levels towers/gen towers/scripts
//go:embed wrecking/*.json wrecking/gen wrecking/scripts
var Templates embed.FS
