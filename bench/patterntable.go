package main

import "slices"

// The scenes, the units and the queries that patterns share.
const (
	kinematicScene  = `"physics": {"engine": "kinematics"},`
	platformerScene = `"physics": {"engine": "platformer"},`
	rigidScene      = `"physics": {"engine": "rigid"},`
	navScene        = `"uses": ["navigation"], "entities": [{"id": "grid", "components": {"navGrid": {"size": [SIDE, SIDE]}}}],`
	tiledScene      = `"tilemap": {"map": "map.tmx", "layers": ["Walls"]},`

	circleUnit   = `collider: { shape: 'circle', radius: 0.4, layer: 1, mask: 1 }`
	solidUnit    = `platformSolid: { halfExtents: [0.4, 0.4] }`
	rigidUnit    = `collider3d: { shape: { type: 'ball', radius: 0.4 } }`
	obstacleUnit = `navObstacle: { radius: 0.4 }`
	taggedUnit   = `tag: { name: i === 1 ? 'boss' : 'grunt' }`

	shortPath = `molen.nav.path(at, place(i, 1)); `
	flipTile  = `if (molen.tiles.isWall(at[0] + 1 | 0, at[2] | 0)) molen.tiles.clear('Walls', at[0] + 1 | 0, at[2] | 0); else molen.tiles.set('Walls', at[0] + 1 | 0, at[2] | 0, 'stone:0')`
)

// everyChange returns the patterns of a spatial query, which finds the units by one component.
func everyChange(name, verb, scene, unit, component, query string) []pattern {
	with := func(suffix, change, turn string) pattern {
		return pattern{name: name + "-" + suffix, work: "`" + verb + "`, then " + change, scene: scene, unit: unit, turn: query + "; " + turn}
	}
	restored := with("restore", "a move, with each tick rolled back", "move(i)")
	restored.host = rollingBack
	return []pattern{
		with("move", "a short move", "move(i)"), with("jump", "a long move", "jump(i)"), with("spawn", "a spawn and a destruction", "replace(i)"),
		with("component", "adding and removing `"+component+"`", "toggle(i, '"+component+"')"), restored,
	}
}

var patterns = slices.Concat(
	everyChange("collider", "raycast", kinematicScene, circleUnit, "collider", `molen.raycast(at, [1, 0, 0.1], 9)`),
	everyChange("platformer", "platformer.raycast", platformerScene, solidUnit, "platformSolid", `molen.platformer.raycast(at, [1, 0.1, 0], 9)`),
	everyChange("rigid", "physics.raycast", rigidScene, rigidUnit, "collider3d", `molen.physics.raycast(at, [1, 0, 0.1], 9)`),
	everyChange("nearest", "nav.nearest", navScene, `tag: { name: 'unit' }`, "tag", `molen.nav.nearest(at, { with: ['tag'] })`),
	everyChange("path", "nav.path", navScene, obstacleUnit, "navObstacle", shortPath),
	[]pattern{
		{name: "path-tile", work: "`nav.path`, then `tiles.set`", scene: navScene + tiledScene, turn: shortPath + flipTile},
		{name: "flow", work: "`nav.flow`, then a move of an obstacle", scene: navScene, unit: obstacleUnit, turn: `molen.nav.flow([at], place(i, 1)); jump(i)`},
		{name: "tile-ray", work: "`raycast`, then `tiles.set`", scene: kinematicScene + tiledScene, turn: `molen.raycast(at, [1, 0, 0.1], 9); ` + flipTile},
		{name: "tile-restore", work: "`tiles.set`, with each tick rolled back", scene: tiledScene, turn: flipTile, host: rollingBack},
		{
			name: "landing", work: "`platformer.raycast` at each landing", scene: platformerScene, unit: solidUnit,
			setup: `for (let i = 0; i < n; i += 10) { const [x, y] = place(i); molen.spawn({ transform: { pos: [x, y + 0.8, 0] }, platformBody: { halfExtents: [0.4, 0.4] } }); }
				molen.on('collision', ({ a }) => molen.platformer.raycast(molen.get(a, 'transform').pos, [1, 0, 0], 9))`,
		},
		{
			name: "heap", work: "Platformer solids that all overlap", scene: platformerScene, unit: `platformSolid: { halfExtents: [2 * side, 2 * side] }`,
			setup: `for (let i = 0; i < 10; i++) molen.spawn({ transform: { pos: place(i) }, platformBody: { halfExtents: [0.4, 0.4] } })`, turn: `move(i)`,
		},
		{
			name: "character", work: "Characters that come and go", scene: `"physics": {"engine": "kinematics", "character": true},`, turn: `replace(i)`,
			unit: circleUnit + `, kinematicBody: { vel: [0, 0, 0], slide: true }, moveIntent: { dir: [1, 0], jump: false }, character: { speed: 1, jumpSpeed: 1, gravity: 9, vy: 0, grounded: true }`,
		},
		{
			name: "sensor", work: "Bodies that come and go in sensors", scene: kinematicScene, unit: circleUnit + `, kinematicBody: { vel: [0, 0, 0], slide: true }`, turn: `replace(i)`,
			setup: `ids.forEach((_, i) => molen.spawn({ transform: { pos: place(i) }, collider: { shape: 'circle', layer: 1, mask: 1, sensor: true } }))`,
		},
		{name: "hierarchy", work: "Reading a child, then giving it another parent", turn: `molen.get(id, 'transform'); if (i > 0) molen.parent(id, ids[count % i])`},
		{name: "tween", work: "Cancelling a tween, then starting one", turn: `molen.cancelTween(id); molen.tween(id, { component: 'transform', path: 'pos[1]', to: 1, ticks: 99 })`},
		{name: "timer", work: "Cancelling a timer, then starting one", setup: `const timers = ids.map(() => molen.after(99, 'late'))`, turn: `molen.cancelTimer(timers[i]); timers[i] = molen.after(99, 'late')`},
		{
			name: "machine", work: "An event for all state machines, then a transition of one", turn: `molen.emit('noise'); molen.emit('push', { entity: id })`,
			unit: `fsm: { state: 'shut', transitions: [{ from: 'shut', event: 'push', to: 'open' }, { from: 'open', event: 'push', to: 'shut' }] }`,
		},
		{name: "figure", work: "`figures.socket`, then a change of the figure", unit: `figure: { preset: 'dog' }`, turn: `molen.figures.socket(id, 'saddle'); molen.figures.setDescriptor(id, { turnRate: 1 + count % 9 })`},
		{
			name: "seat", work: "Getting off a mount, and another rider on", unit: `figure: { preset: 'horse' }`,
			setup: `const riders = ids.map((id, i) => molen.spawn({ transform: { pos: place(i) }, mounted: { vehicle: id, seat: 'saddle' } }));
				for (const id of ids) molen.set(id, 'mountable', { reach: 9, seats: [{ id: 'saddle', role: 'driver', position: [0, 1, 0] }], exits: [[1, 0, 0]] })`,
			turn: `molen.figures.dismount(riders[i]); const k = (i + n - turns * 7919 % n) % n; molen.figures.mount(riders[k], ids[k])`,
		},
		{name: "lane", work: "`ambient.laneAt`, then a move", level: roads, turn: `molen.ambient.laneAt(at[0], at[2]); move(i)`},
		{name: "prop", work: "`worldgen.propsNear`, then a move", level: shrubs, turn: `molen.worldgen.propsNear(at[0], at[2], 5); move(i)`},
		{name: "query", work: "`query` of a rare component, then a spawn and a destruction", setup: `molen.spawn({ tag: { name: 'boss' } })`, turn: `molen.query('tag').ids(); replace(i)`},
		{name: "view", work: "`get`, then adding and removing a component", unit: taggedUnit, turn: `molen.get(id, 'tag'); toggle(i, 'tag')`},
		{name: "listener", work: "An event, then a change of listeners", setup: `const stops = ids.map(() => () => {})`, turn: `molen.emit('e' + i); stops[i](); stops[i] = molen.on('e' + i, () => {})`},
		{name: "command", work: "Commands queued ten ticks ahead", scene: `"commands": {"poke": {}},`, setup: `molen.onCommand('poke', () => {})`, host: queueingCommands},
		{name: "feed", work: "Spawns and destructions, then a frame of the feed", turn: `replace(i)`, host: readingFeed},
		{name: "tag", work: "One spawn, then an assertion on a tag", unit: taggedUnit, turn: `molen.spawn(unit(0))`, rare: true, host: assertingOnATag},
		{
			name: "hud-each", work: "Moves, then a hud that compares each unit with a count", unit: taggedUnit, turn: `move(i)`, host: readingHUD,
			scene: `"hud": {"parts": {"far": {"each": "has:tag", "when": ".transform.pos[0] > count has:tag", "text": "Far"}}},`,
		},
		{
			name: "hud", work: "One spawn, then a hud that shows a tagged entity", scene: `"hud": {"parts": {"boss": {"each": "tag:boss", "text": "{.transform.pos[0]}"}}},`,
			unit: taggedUnit, turn: `molen.spawn(unit(0))`, rare: true, host: readingHUD,
		},
	},
)
