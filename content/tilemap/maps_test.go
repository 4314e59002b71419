package tilemap_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// One level, in both formats. Its walls are 4 by 2, and DATA stands for them.
const (
	xmlMap = `<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="8">
 <properties><property name="story">one
two</property></properties>
 <tileset firstgid="1" source="../sets/t.tsx"/>
 <layer name="Floor" width="4" height="2"><data encoding="csv">1,1,1,1,2,2,2,2</data></layer>
 <layer name="Walls" width="4" height="2">DATA</layer>
 <group name="G" offsetx="16" visible="0"><objectgroup name="Things" offsety="8">
  <object id="1" template="../sets/bat.tx" x="10.6667" y="16"><properties>
   <property name="health" type="class"><properties><property name="max" type="int" value="9"/></properties></property>
   <property name="route" type="object" value="2"/>
   <property name="tags" type="list"><item type="object" value="3"/><item value="a"/></property>
  </properties></object>
  <object id="2" x="0" y="0" rotation="90"><polyline points="0,0 16,0"/></object>
  <object id="3" name="gate" class="zone" x="16" y="0" width="32" height="16" rotation="90"/>
  <object id="4" gid="1" x="0" y="0"/>
 </objectgroup></group>
</map>`
	xmlTileset = `<tileset name="t" tilewidth="16" tileheight="8" tilecount="5"><image source="t.png"/>
 <tile id="2" type="ramp"><properties><property name="slope" value="0, 0.5"/></properties></tile>
 <tile id="3"><properties><property name="oneWay" type="bool" value="true"/></properties></tile></tileset>`
	xmlCollection = `<tileset name="c" tilewidth="32" tileheight="32" tilecount="1"><tile id="40" type="bat"><properties>
 <property name="health.hp" type="int" value="1"/><property name="cry" type="file" value="a.ogg"/></properties>
 <image source="bat.png" width="32" height="16"/></tile></tileset>`
	xmlTemplate = `<template><tileset firstgid="1" source="c.tsx"/>
 <object gid="41"><properties><property name="health.hp" type="int" value="4"/></properties></object></template>`

	jsonMap = `{"type": "map", "orientation": "orthogonal", "width": 4, "height": 2, "tilewidth": 16, "tileheight": 8,
"properties": [{"name": "story", "type": "string", "value": "one\ntwo"}],
"tilesets": [{"firstgid": 1, "name": "t", "image": "t.png", "tilecount": 5, "tilewidth": 16, "tileheight": 8, "tiles": [
 {"id": 2, "class": "ramp", "properties": [{"name": "slope", "value": "0, 0.5"}]},
 {"id": 3, "properties": [{"name": "oneWay", "type": "bool", "value": true}]}]}],
"layers": [{"type": "tilelayer", "name": "Walls", "width": 4, "height": 2, DATA},
 {"type": "group", "name": "G", "offsetx": 16, "layers": [{"type": "objectgroup", "name": "Things", "offsety": 8, "objects": [
  {"id": 3, "name": "gate", "type": "zone", "x": 16, "y": 0, "width": 32, "height": 16, "rotation": 90},
  {"id": 1, "template": "../sets/bat.tj", "x": 10.6666666666667, "y": 16, "properties": [
   {"name": "tags", "type": "list", "value": [{"type": "object", "value": 3}, {"type": "string", "value": "a"}]},
   {"name": "health", "type": "class", "value": {"max": 9}}, {"name": "route", "type": "object", "value": 2}]},
  {"id": 2, "name": "", "x": 0, "y": 0, "rotation": 90, "polyline": [{"x": 0, "y": 0}, {"x": 16, "y": 0}]}]}]}]}`
	jsonCollection = `{"type": "tileset", "name": "c", "tiles": [{"id": 40, "type": "bat", "image": "bat.png", "imagewidth": 32, "imageheight": 16,
 "properties": [{"name": "cry", "type": "file", "value": "a.ogg"}]}]}`
	jsonTemplate = `{"type": "template", "tileset": {"firstgid": 3, "source": "c.tsj"},
 "object": {"gid": 43, "properties": [{"name": "health.hp", "type": "int", "value": 4}]}}`

	wallsCSV = "1,0,2147483651,4,0,0,0,2"
	sceneDoc = `{"format": "molen/scene@3", "name": "s", "seed": 1, "tilemap": {"map": "maps/m.tmx"}, "prefabs": {
 "bat": {"components": {"transform": {"pos": [0, 2, 0]}, "health": {"hp": 2, "max": 2}}},
 "zone": {"components": {"collider": {"shape": "aabb", "layer": 2, "mask": 0}}}}}`
)

var (
	wallGIDs = []uint32{1, 0, 1<<31 | 3, 4, 0, 0, 0, 2}
	plainMap = strings.Replace(xmlMap, "DATA", `<data encoding="csv">`+wallsCSV+`</data>`, 1)
)

func packed(gids []uint32, compression string) string {
	data := must.Get(binary.Append(nil, binary.LittleEndian, gids))
	var out bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "":
		return base64.StdEncoding.EncodeToString(data)
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	default:
		w = must.Get(zstd.NewWriter(&out))
	}
	must.Get(w.Write(data))
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

func packedMap(gids []uint32, compression string) string {
	return strings.Replace(xmlMap, "DATA", fmt.Sprintf("<data encoding=\"base64\" compression=%q>\n  %s\n </data>", compression, packed(gids, compression)), 1)
}

// files returns a game with this map, and with more members in its scene.
func files(text, more string) fstest.MapFS {
	fsys, name := fstest.MapFS{}, "maps/m.tmx"
	if strings.HasPrefix(text, "{") {
		name = "maps/m.json"
	}
	for file, content := range map[string]string{
		"scene.json": strings.Replace(value.Merge(value.MustParse(sceneDoc), value.MustParse("{"+more+"}")).String(), "maps/m.tmx", name, 1),
		name:         text, "sets/t.tsx": xmlTileset, "sets/c.tsx": xmlCollection, "sets/bat.tx": xmlTemplate,
		"sets/c.tsj": jsonCollection, "sets/bat.tj": jsonTemplate,
	} {
		fsys["game/"+file] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func tryBuild(text, more string) (*kernel.World, error) {
	s, err := scene.Load(files(text, more), "game/scene.json", scene.Options{})
	if err != nil {
		return nil, err
	}
	return s.Build(kernel.Match{})
}

func build(t *testing.T, text, more string) *kernel.World {
	t.Helper()
	w, err := tryBuild(text, more)
	check(t, err)
	return w
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, got any, expected string) {
	t.Helper()
	if fmt.Sprint(got) != expected {
		t.Errorf("got %v, want %s", got, expected)
	}
}

// edited returns plainMap with each old text replaced by the one after it.
func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plainMap) }
