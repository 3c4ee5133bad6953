// Package document reads and writes the JSON and YAML documents that users see.
// Decoding is strict, and its errors are [planner.Invalid] values that name each bad field by its path.
package document

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"planner/planner"
)

// Limits on one document, checked before it is decoded. YAML's is lower as its parser needs far more memory.
const (
	MaxJSONBytes = 64 << 20
	MaxYAMLBytes = 8 << 20
	// MaxObjects bounds the objects of a document, and MaxValues its list elements and fields.
	MaxObjects = 500_000
	MaxValues  = 8_000_000
	// MaxAliasedValues bounds the values that YAML aliases add when they are expanded.
	MaxAliasedValues = 200_000
	MaxDepth         = 32
)

// Text returns the UTF-8 text of a file that may start with a byte-order mark, UTF-16's included.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Decode reads a file in either format.
func Decode[T any](data []byte, into *T) error {
	if text, err := Text(data); err == nil && jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)) {
		return DecodeJSON(text, into)
	}
	return DecodeYAML(data, into)
}

func readText(data []byte, format string, limit int) ([]byte, error) {
	if len(data) > limit {
		return nil, planner.Invalidf("", "the document is over the limit of %d MiB for %s", limit>>20, format)
	}
	text, err := Text(data)
	switch {
	case err != nil:
		return nil, planner.Invalidf("", "the document is not text: %v", err)
	case len(bytes.TrimSpace(text)) == 0:
		return nil, planner.Invalidf("", "the document is empty")
	case bytes.Count(text, []byte("{")) > MaxObjects:
		return nil, planner.Invalidf("", "the document has more than %d objects", MaxObjects)
	case bytes.Count(text, []byte(",")) > MaxValues:
		return nil, planner.Invalidf("", "the document has more than %d values", MaxValues)
	}
	return text, nil
}

// addNew appends the faults at paths that bad does not yet name.
func addNew(bad *planner.Invalid, more planner.Invalid) {
	for _, fault := range more {
		if fault.Path != "" && !slices.ContainsFunc(*bad, func(f planner.FieldError) bool { return f.Path == fault.Path }) {
			bad.Add(fault.Path, "%s", fault.Message)
		}
	}
}

// A null in a list would decode as 0, and a load that nobody measured is not 0.
const nullElement = "must have a value: a list cannot hold null"

// expected describes a Go type to someone who is writing a document.
func expected(goType string) string {
	for len(goType) > 0 && goType[0] == '*' {
		goType = goType[1:]
	}
	switch {
	case goType == "int" || goType == "int32" || goType == "int64":
		return "a whole number"
	case goType == "float64":
		return "a number"
	case goType == "bool":
		return "true or false"
	case goType == "string":
		return "text"
	case goType == "time.Duration":
		return "a duration, such as 30s"
	case len(goType) > 1 && goType[:2] == "[]":
		return "a list"
	}
	return "of the documented form"
}
