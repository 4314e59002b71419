package samples

import "embed"

// Templates holds what molen new copies: a folder for each game, without its
// README and its largest recordings.
//
//go:embed arena/*.json arena/*.checksums arena/art arena/gen arena/scripts
//go:embed circuit/scene.json circuit/tsconfig.json circuit/keys.* circuit/gen circuit/scripts
//go:embed duel/*.json duel/*.checksums duel/art duel/bots duel/gen duel/scripts
//go:embed glide/*.json glide/*.checksums glide/gen glide/scripts
//go:embed marbles/scene.json marbles/tsconfig.json marbles/race.* marbles/gen marbles/scripts
//go:embed platformer/*.json platformer/*.checksums platformer/art platformer/gen platformer/scripts
//go:embed shooter/*.json shooter/*.checksums shooter/art shooter/bots shooter/gen shooter/map shooter/scripts
//go:embed skirmish/*.json skirmish/*.checksums skirmish/gen skirmish/scripts
//go:embed towers/*.json towers/*.checksums towers/levels towers/gen towers/scripts
//go:embed wrecking/*.json wrecking/*.checksums wrecking/gen wrecking/scripts
var Templates embed.FS
