package scene

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"strings"
	"sync"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

const maxCollisionBytes = 64 << 20

// An asset is the collision shapes of one sidecar, as colliders write them.
type asset struct {
	err     error // why it has none
	hulls   []value.Value
	trimesh func() (value.Value, error)
}

// AssetShapes is for rigid bodies. It reads every sidecar, since a script may name any, but
// one that is broken is an error only where a shape needs it.
func (c *configurer) AssetShapes() (resolve func(shape value.Value) (value.Value, error), digest string) {
	var listed value.Value
	if c.loader.project != nil {
		listed = c.loader.project.doc.Get("assets")
	}
	assets := map[string]asset{}
	var digests []value.Member
	for id, relative := range listed.Members() {
		a, digest := c.loader.readAsset(relative.Text())
		assets[id] = a
		if digest != "" {
			digests = append(digests, value.M(id, value.String(digest)))
		}
	}
	if len(digests) > 0 {
		digest = value.Digest(value.Object(digests...))
	}
	return func(shape value.Value) (value.Value, error) {
		id := shape.Get("assetId").Text()
		a, known := assets[id]
		switch index, _ := shape.Get("index").Int(); {
		case !known:
			return value.Value{}, fmt.Errorf(`the project's "assets" lack it%s`, spell.Suffix(id, keys(listed)))
		case a.err != nil:
			return value.Value{}, a.err
		case shape.Get("collision").Text() == "trimesh":
			return a.trimesh()
		case index < 0 || index >= int64(len(a.hulls)):
			return value.Value{}, fmt.Errorf("its sidecar has no hull with the index %d; it has %d", index, len(a.hulls))
		default:
			return a.hulls[index], nil
		}
	}, digest
}

// readAsset returns an empty digest for an asset that has no shape.
func (l *loader) readAsset(relative string) (a asset, digest string) {
	file, err := l.resolve(l.project.Path(), relative)
	if err != nil {
		return asset{err: err}, ""
	} else if !strings.EqualFold(path.Ext(file), ".json") {
		return asset{err: l.naming(file, errors.New(`expected a sidecar, which is JSON of the format "molen/asset@1"`))}, ""
	}
	doc, _, err := textfile.JSON(l.fsys, file)
	if err == nil {
		err = document.FirstIssue(document.Check("asset", doc))
	}
	if err != nil {
		return asset{err: l.naming(file, err)}, ""
	}
	for _, hull := range doc.Get("collision").Get("hulls").Elements() {
		points := hull.Get("points")
		rounded := value.ArrayOf(points.Len(), func(i int) value.Value { return value.Number(float64(float32(points.At(i).Float()))) })
		a.hulls = append(a.hulls, value.Object(value.M("type", value.String("convexHull")), value.M("points", rounded)))
	}
	positions, indices, err := l.readTrimesh(file, doc.Get("collision").Get("trimesh"))
	a.trimesh = sync.OnceValues(func() (value.Value, error) {
		if err != nil {
			return value.Value{}, err
		}
		return trimeshShape(positions, indices)
	})
	if len(a.hulls) == 0 && err != nil {
		return a, ""
	}
	l.note(file)
	return a, value.Digest(value.Array(value.Array(a.hulls...), value.String(pack.Hash(positions)), value.String(pack.Hash(indices))))
}

func (l *loader) readTrimesh(sidecar string, mesh value.Value) (positions, indices []byte, err error) {
	if !mesh.Defined() {
		return nil, nil, errors.New("its sidecar has no trimesh")
	}
	file, err := l.resolve(sidecar, mesh.Get("bin").Text())
	if err != nil {
		return nil, nil, err
	}
	l.input(file)
	if info, err := fs.Stat(l.fsys, file); err == nil && info.Size() > maxCollisionBytes {
		return nil, nil, l.naming(file, fmt.Errorf("the file is larger than the limit of %d MiB", maxCollisionBytes>>20))
	}
	data, err := textfile.Bytes(l.fsys, file)
	if err != nil {
		return nil, nil, l.naming(file, err)
	}
	span := func(key string, size int64) (from, to int64) {
		from, _ = mesh.Get(key).Get("byteOffset").Int()
		count, _ := mesh.Get(key).Get("count").Int()
		return from, from + count*size
	}
	p, pEnd := span("positions", 12)
	i, iEnd := span("indices", 4)
	switch {
	case max(pEnd, iEnd) > int64(len(data)):
		err = fmt.Errorf("the file has %d bytes, and its trimesh needs %d", len(data), max(pEnd, iEnd))
	case p < iEnd && i < pEnd:
		err = errors.New("the positions and the indices of its trimesh overlap")
	case (iEnd-i)%12 != 0:
		err = errors.New("its trimesh needs three indices for each triangle")
	default:
		l.note(file)
		return data[p:pEnd], data[i:iEnd], nil
	}
	return nil, nil, l.naming(file, err)
}

func trimeshShape(positions, indices []byte) (value.Value, error) {
	vertices := make([]float64, len(positions)/4)
	for i := range vertices {
		vertices[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(positions[4*i:])))
		if !dmath.IsFinite(vertices[i]) {
			return value.Value{}, fmt.Errorf("vertex %d of its trimesh is not finite", i/3)
		}
	}
	corners := make([]value.Value, len(indices)/4)
	for i := range corners {
		index := binary.LittleEndian.Uint32(indices[4*i:])
		if int64(index) >= int64(len(vertices)/3) {
			return value.Value{}, fmt.Errorf("its trimesh has the index %d, and only %d vertices", index, len(vertices)/3)
		}
		corners[i] = value.Int(index)
	}
	return value.Object(value.M("type", value.String("trimesh")), value.M("vertices", value.Numbers(vertices...)), value.M("indices", value.Array(corners...))), nil
}
