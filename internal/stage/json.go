package stage

import (
	"encoding/hex"
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/value"
)

// AppendJSON appends the set as {camera, bounds, props, meshes}. It leaves out
// the meshes that the reader already has; with a nil have, none.
func (s *Set) AppendJSON(b []byte, have func(meshKey string) bool) []byte {
	c, center := &s.Camera, s.Bounds.Center()
	b = value.String(c.Mode).AppendJSON(append(b, `{"camera":{"mode":`...))
	b = appendList(b, `,"position":`, c.Position[:])
	b = appendList(b, `,"target":`, c.Target[:])
	b = appendList(b, `,"up":`, c.Up[:])
	b = appendNumber(append(b, `,"fov":`...), c.FOV)
	b = appendNumber(append(b, `,"viewHeight":`...), c.ViewHeight)
	b = appendList(b, `},"bounds":{"center":`, center[:])
	b = appendNumber(append(b, `,"radius":`...), s.Bounds.Radius())
	b = append(b, `},"props":[`...)
	for i := range s.Props {
		b = s.Props[i].appendJSON(comma(b, i))
	}
	b = append(b, `],"meshes":{`...)
	sent := map[string]bool{}
	for i := range s.Props {
		if m := s.Props[i].Mesh; m != nil && !sent[m.Key] && (have == nil || !have(m.Key)) {
			b = m.appendJSON(comma(b, len(sent)))
			sent[m.Key] = true
		}
	}
	return append(b, "}}"...)
}

func (p *Prop) appendJSON(b []byte) []byte {
	b = value.String(p.ID).AppendJSON(append(b, `{"id":`...))
	return append(p.appendMembers(append(b, ',')), '}')
}

// AppendChanges appends {looks, meshes}. Each look is {entity, parts}: one that the last
// [Looks.Update] found changed, with no parts if there is no more to draw. The meshes are those
// that no look had before.
func (l *Looks) AppendChanges(b []byte) []byte {
	b = append(b, `{"looks":[`...)
	var meshes []*Mesh
	sent := map[string]bool{}
	for i, entity := range l.changed {
		b = append(strconv.AppendUint(append(comma(b, i), `{"entity":`...), entity, 10), `,"parts":[`...)
		for _, p := range l.partsOf(entity) {
			if p.body != nil {
				b = p.appendLimbsJSON(b)
				continue
			}
			b = p.appendMembers(append(nextPart(b), '{'))
			if p.upright {
				b = append(b, `,"upright":true`...)
			}
			b = append(b, '}')
			if m := p.Mesh; m != nil && !l.meshesBefore[m.Key] && !sent[m.Key] {
				meshes, sent[m.Key] = append(meshes, m), true
			}
		}
		b = append(b, "]}"...)
	}
	b = append(b, `],"meshes":{`...)
	for i, m := range meshes {
		b = m.appendJSON(comma(b, i))
	}
	return append(b, "}}"...)
}

func (own *part) appendLimbsJSON(b []byte) []byte {
	for i := range own.body.Limbs {
		l := &own.body.Limbs[i]
		if p := own.limb(l); p.drawable() && l.Joint >= 0 {
			b = append(p.appendMembers(append(nextPart(b), '{')), `,"joint":`...)
			b = append(strconv.AppendInt(b, int64(l.Joint), 10), '}')
		}
	}
	return b
}

// nextPart appends a comma, unless the list has just begun.
func nextPart(b []byte) []byte {
	if b[len(b)-1] == '[' {
		return b
	}
	return append(b, ',')
}

func (p *Prop) appendMembers(b []byte) []byte {
	b = append(append(b, `"shape":"`...), p.Shape...)
	b = appendList(b, `","size":`, p.Size[:])
	b = appendList(b, `,"pos":`, p.Pos[:])
	b = appendList(b, `,"rot":`, p.Rot[:])
	b = append(hex.AppendEncode(append(b, `,"color":"#`...), p.Color[:]), '"')
	if p.Faint {
		b = append(b, `,"faint":true`...)
	}
	if p.Coarse {
		b = append(b, `,"coarse":true`...)
	}
	if p.Teleport {
		b = append(b, `,"teleport":true`...)
	}
	if p.Textured() {
		address := art.Folder + p.Texture.Key
		if p.Texture.Transparent != "" {
			address += "#" + p.Texture.Transparent
		}
		b = value.String(address).AppendJSON(append(b, `,"texture":`...))
		b = appendNumber(append(b, `,"opacity":`...), p.Opacity)
		b = appendNumber(append(b, `,"order":`...), p.Order)
		b = strconv.AppendInt(append(b, `,"layer":`...), int64(p.Layer), 10)
	}
	if f := p.Material; f != nil {
		b = value.String(art.Folder + f.Key).AppendJSON(append(b, `,"material":{"url":`...))
		b = strconv.AppendBool(append(b, `,"nearest":`...), f.Material.Nearest)
		b = append(appendNumber(append(b, `,"cutoff":`...), f.Material.Cutoff), '}')
	}
	if p.Mesh != nil {
		b = strconv.AppendQuote(append(b, `,"mesh":`...), p.Mesh.Key)
	}
	return b
}

func (m *Mesh) appendJSON(b []byte) []byte {
	b = appendVectors(strconv.AppendQuote(b, m.Key), `:{"positions":`, m.Positions)
	if m.Colors != nil {
		b = appendVectors(b, `,"colors":`, m.Colors)
	}
	if m.UVs != nil {
		flat := make([]float64, 0, 2*len(m.UVs))
		for _, uv := range m.UVs {
			flat = append(flat, uv[:]...)
		}
		b = appendList(b, `,"uvs":`, flat)
	}
	b = append(b, `,"indices":[`...)
	for i, index := range m.Indices {
		b = strconv.AppendInt(comma(b, i), int64(index), 10)
	}
	return append(b, "]}"...)
}

func appendVectors(b []byte, before string, vectors []dmath.Vec3) []byte {
	flat := make([]float64, 0, 3*len(vectors))
	for _, v := range vectors {
		flat = append(flat, v[:]...)
	}
	return appendList(b, before, flat)
}

func appendList(b []byte, before string, numbers []float64) []byte {
	b = append(append(b, before...), '[')
	for i, x := range numbers {
		b = appendNumber(comma(b, i), x)
	}
	return append(b, ']')
}

// appendNumber writes single precision, which is all that WebGL takes.
func appendNumber(b []byte, x float64) []byte { return strconv.AppendFloat(b, x, 'g', -1, 32) }

func comma(b []byte, i int) []byte {
	if i > 0 {
		return append(b, ',')
	}
	return b
}
