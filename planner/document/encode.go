package document

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"go.yaml.in/yaml/v4"
)

// Equal values give equal bytes, an empty list is [] and never null, and omitempty means what it does to encoding/json.
// Our own values repeat no name, and looking for one slows a large answer.
var encoding = json.JoinOptions(
	json.Deterministic(true), jsonv1.OmitEmptyWithLegacySemantics(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// ReadBack decodes what [JSON] wrote. Unlike [DecodeJSON], it trusts the text and ignores fields that it does not know.
func ReadBack[T any](text []byte, into *T) error {
	return json.Unmarshal(text, into, jsontext.AllowDuplicateNames(true))
}

// JSON encodes a value on one line.
func JSON[T any](value T) ([]byte, error) { return json.Marshal(value, encoding) }

// PrettyJSON encodes a value for a person to read, with a final newline.
func PrettyJSON[T any](value T) ([]byte, error) {
	text, err := json.Marshal(value, encoding, jsontext.WithIndent("  "))
	return append(text, '\n'), err
}

// rawInJSON matches what JSON leaves unescaped, and YAML would refuse or read as a line break.
var rawInJSON = regexp.MustCompile(`[\x{7f}-\x{9f}\x{2028}\x{2029}\x{fffe}\x{ffff}]`)

// YAML encodes a value with the fields that JSON gives it, in the same order.
func YAML[T any](value T) ([]byte, error) {
	text, err := JSON(value)
	if err != nil {
		return nil, err
	}
	text = rawInJSON.ReplaceAllFunc(text, func(char []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(char)[0]) })
	var root yaml.Node
	if err := yaml.Load(text, &root); err != nil {
		return nil, err
	}
	restyle(&root)
	return yaml.Dump(&root, yaml.WithLineWidth(120), yaml.WithCompactSeqIndent(false))
}

// restyle drops JSON's quotes and braces, and keeps the brackets of a list of plain values.
func restyle(node *yaml.Node) {
	if node.Kind != yaml.SequenceNode || len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode {
		node.Style = 0
	}
	for _, child := range node.Content {
		restyle(child)
	}
}
