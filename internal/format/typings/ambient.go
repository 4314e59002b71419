package typings

import (
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/value"
)

// withDocuments types the parameters of ambient life's verbs that are parts of documents. The
// verbs take those as plain values and check them themselves, so their Go types say nothing.
func withDocuments(verb string, s tooldata.Signature) tooldata.Signature {
	switch verb {
	case "ambient.setObserver":
		choices := value.Array(document.Str.Schema(), document.AmbientPlace.Schema(), value.MustParse(`{"type": "null"}`))
		s.Parameters = []tooldata.Operand{{Name: "observer", Schema: value.Object(value.M("anyOf", choices))}}
	case "ambient.setPolicy":
		s.Parameters = []tooldata.Operand{{Name: "patch", Schema: document.AmbientPolicy.Schema()}}
	case "ambient.addPolyline":
		s.Parameters = []tooldata.Operand{{Name: "way", Schema: document.Way.Schema()}}
	case "ambient.addRoad":
		way := document.Way.Schema()
		keys := way.Get("properties")
		others := keys.With(value.M("class", value.Value{}), value.M("points", value.Value{}))
		options := way.With(value.M("properties", others), value.M("required", value.Array()))
		s.Parameters = []tooldata.Operand{{Name: "points", Schema: keys.Get("points")}, {Name: "options", Schema: options, Optional: true}}
	}
	return s
}
