package play

// ShowHUD has frames hold the scene's hud, as this machine's players see it. Call it before
// each [Game.Frame], since in a room the seats are given later.
func (g *Game) ShowHUD() {
	seats := make([]string, 0, maxSeats)
	for player := range g.players {
		if seat, _ := g.Seat(player); seat != "" { // an error means that there is none yet
			seats = append(seats, seat)
		}
	}
	g.Feed.ShowHUD(seats...)
}
