package pack

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"strings"

	"github.com/molen-sim/molen/value"
)

var errTooLarge = fmt.Errorf("the pack's files are larger than the limit of %d MiB", MaxBytes>>20)

// Read returns a built pack, given a way to read the members of its archive. It checks every hash.
func Read(member func(name string) ([]byte, error)) (*Pack, error) {
	data, err := member(ManifestFile)
	if err != nil {
		return nil, err
	}
	manifest, err := parseAs("pack", ManifestFile, data)
	if err == nil {
		err = CheckManifest(manifest)
	}
	if err != nil {
		return nil, err
	}
	members := map[string][]byte{} // several blocks may name one
	sized := func(name string, size value.Value) (data []byte, err error) {
		data, known := members[name]
		if !known {
			data, err = member(name)
		}
		if err == nil && float64(len(data)) != size.Float() {
			err = fmt.Errorf("%q has %d bytes, and the manifest says %v", name, len(data), size)
		}
		members[name] = data
		return data, err
	}
	p := newPack(manifest, manifest.Get("blocks").Len() > 0)
	for name, e := range manifest.Get("entries").Members() {
		if !e.Get("block").Defined() {
			data, err = sized(name, e.Get("size"))
		} else {
			block := manifest.Get("blocks").Get(e.Get("block").Text())
			if data, err = sized(block.Get("entry").Text(), block.Get("size")); err == nil {
				offset, _ := e.Get("offset").Int()
				size, _ := e.Get("size").Int()
				data = data[offset : offset+size : offset+size]
			}
		}
		if err != nil {
			return nil, err
		}
		sha := Hash(data)
		if stated := e.Get("sha256").Text(); sha != stated {
			return nil, fmt.Errorf("%q has the hash %s, and the manifest says %s", name, sha, stated)
		}
		p.files[name] = entry{data, sha, e.Get("variants")}
	}
	if hash, stated := p.ContentHash(), manifest.Get("contentHash").Text(); hash != stated {
		return nil, fmt.Errorf("the files have the content hash %s, and the manifest says %s", hash, stated)
	}
	return p, nil
}

// CheckManifest checks the paths and sizes in a manifest whose structure is valid.
func CheckManifest(manifest value.Value) error {
	var paths []string
	total := 0.0 // of the files, since many may share the bytes of one block
	for name, e := range manifest.Get("entries").Members() {
		paths, total = append(paths, name), total+e.Get("size").Float()
	}
	if total > MaxBytes {
		return errTooLarge
	}
	return checkPaths(paths)
}

// mediaTypes is our own table, since the system's differs between machines.
var mediaTypes = map[string]string{
	".json": "application/json", ".gltf": "model/gltf+json", ".svg": "image/svg+xml",
	".md": "text/markdown", ".txt": "text/plain", ".csv": "text/csv",
	".js": "text/javascript", ".mjs": "text/javascript", ".ts": "text/typescript",
	".glb": "model/gltf-binary", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp",
	".ktx2": "image/ktx2", ".wav": "audio/wav", ".ogg": "audio/ogg", ".mp3": "audio/mpeg",
}

func isText(mediaType string) bool {
	return strings.HasPrefix(mediaType, "text/") || strings.HasSuffix(mediaType, "json") || strings.HasSuffix(mediaType, "xml")
}

const maxBlockBytes = 1 << 20

type block struct {
	name string
	data []byte
}

func (b *block) member() string { return "molen-pack/blocks/" + b.name + ".blk" }

// A blockSet joins small files, by their top folder.
type blockSet struct {
	all   []*block
	last  map[string]*block // by folder
	taken map[string]bool   // a folder may be called "a.2"
}

func (s *blockSet) add(file string, data []byte) (name string, offset int) {
	folder, _, nested := strings.Cut(file, "/")
	if !nested {
		folder = "root"
	}
	b := s.last[folder]
	if b == nil || len(b.data)+len(data) > maxBlockBytes {
		b = &block{name: folder}
		for n := 2; s.taken[b.name]; n++ {
			b.name = fmt.Sprintf("%s.%d", folder, n)
		}
		s.all, s.last[folder], s.taken[b.name] = append(s.all, b), b, true
	}
	offset, b.data = len(b.data), append(b.data, data...)
	return b.name, offset
}

// Members yields what an archive of the pack holds, in order: files, blocks if it is to
// be solid, and the manifest.
func (p *Pack) Members(solid bool) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		set := blockSet{last: map[string]*block{}, taken: map[string]bool{}}
		var entries, blocks []value.Member
		for _, name := range p.Paths() {
			e, mediaType := p.files[name], cmp.Or(mediaTypes[strings.ToLower(path.Ext(name))], "application/octet-stream")
			listed := value.Object(value.M("size", value.Int(len(e.data))), value.M("sha256", value.String(e.sha)), value.M("mediaType", value.String(mediaType)))
			if solid && isText(mediaType) && len(e.data) < maxBlockBytes/2 {
				in, offset := set.add(name, e.data)
				listed = listed.With(value.M("block", value.String(in)), value.M("offset", value.Int(offset)))
			} else if !yield(name, e.data) {
				return
			}
			entries = append(entries, value.M(name, listed.With(value.M("variants", e.variants))))
		}
		for _, b := range set.all {
			if !yield(b.member(), b.data) {
				return
			}
			blocks = append(blocks, value.M(b.name, value.Object(value.M("entry", value.String(b.member())), value.M("size", value.Int(len(b.data))))))
		}
		manifest := value.Merge(value.Object(value.M("format", value.String("molen/pack@1"))), p.about).With(
			value.M("contentHash", value.String(p.ContentHash())), value.M("blocks", value.Object(blocks...)), value.M("entries", value.Object(entries...)))
		yield(ManifestFile, append(manifest.AppendIndented(nil), '\n'))
	}
}
