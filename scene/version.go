package scene

// Version returns the game's own version, or "". A nil project has none.
func (p *Project) Version() string {
	if p == nil {
		return ""
	}
	return p.doc.Get("version").Text()
}
