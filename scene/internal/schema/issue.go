package schema

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// firstIssue picks the least of the failures in err, which the library lists
// in the order of Go's maps. With the schema's source, it suggests declared keys.
func firstIssue(err error, root, source value.Value) error {
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	return slices.MinFunc(issues(failure, root, source), func(a, b *value.Error) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), strings.Compare(a.Error(), b.Error()))
	})
}

// issues lists the failures that each suffice to fail the value. Those of the
// branches of an anyOf do not.
func issues(failure *jsonschema.ValidationError, root, source value.Value) (all []*value.Error) {
	switch failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf, *kind.Reference:
		for _, cause := range failure.Causes {
			all = append(all, issues(cause, root, source)...)
		}
	}
	if all == nil {
		return []*value.Error{describe(failure, root, source)}
	}
	return all
}

// declaredKeys lists the properties of the part of a schema at an address.
func declaredKeys(source value.Value, address string) (keys []string) {
	at, err := url.Parse(address)
	if err != nil {
		return nil
	}
	place := strings.Split(at.Fragment+"/properties", "/")[1:]
	for i, part := range place {
		place[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(part)
	}
	for key := range lookUp(source, place).Members() {
		keys = append(keys, key)
	}
	return keys
}

func describe(failure *jsonschema.ValidationError, root, source value.Value) *value.Error {
	path := slices.Clone(failure.InstanceLocation)
	got := lookUp(root, path)
	issue := &value.Error{Path: path, Message: "invalid value", Received: got.Brief()}
	switch k := failure.ErrorKind.(type) {
	case *kind.Required:
		return &value.Error{Path: append(path, k.Missing[0]), Message: "missing"}
	case *kind.AdditionalProperties:
		key := slices.Min(k.Properties)
		issue = &value.Error{Path: append(path, key), Message: "unknown key"}
		if closest, _, near := spell.Closest(key, declaredKeys(source, failure.SchemaURL)); near {
			issue.Hint = fmt.Sprintf("did you mean %q?", closest)
		}
	case *kind.PropertyNames: // the library goes on writing to this failure's path
		return &value.Error{Message: fmt.Sprintf("the schema does not allow a key named %q", k.Property)}
	case *kind.InvalidJsonValue:
		issue.Expected = "a finite JSON value"
	case *kind.Type:
		issue.Expected = strings.Join(k.Want, " or ")
	case *kind.Format:
		issue.Message = k.Err.Error()
	case *kind.Pattern:
		issue.Expected = "a match for " + k.Want
	case *kind.AnyOf, *kind.OneOf:
		issue.Expected = "a match for one of the alternatives"
		if one, ok := k.(*kind.OneOf); ok && one.Subschemas != nil {
			issue.Expected = "a match for only one of the alternatives"
		}
	default:
		issue.Message = k.LocalizedString(message.NewPrinter(language.English))
	}
	return issue
}

func lookUp(v value.Value, path []string) value.Value {
	for _, key := range path {
		if index, err := strconv.Atoi(key); err == nil && v.Kind() == value.KindArray {
			v = v.At(index)
		} else {
			v = v.Get(key)
		}
	}
	return v
}
