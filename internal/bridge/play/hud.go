package play

import "slices"

// ShowHUD has frames hold the scene's hud, as this machine's players see it. Call it before
// each [Game.Frame], since in a room the seats are given later.
func (g *Game) ShowHUD() {
	seats := make([]string, 0, maxSeats)
	for player := range g.players {
		if seat, _ := g.Seat(player); seat != "" { // an error means that there is none yet
			seats = append(seats, seat)
		}
	}
	if g.solo != nil && g.options.Fixture != nil && len(g.options.Fixture.Match.Seats) > 0 { // a match that is only watched
		seats = slices.DeleteFunc(seats, func(seat string) bool { return !slices.Contains(g.options.Fixture.Match.Seats, seat) })
	}
	g.Feed.ShowHUD(seats...)
}
