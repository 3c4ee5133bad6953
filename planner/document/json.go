package document

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"planner/planner"
)

// explainBytes is the size up to which a bad JSON document is read again to list all its faults.
const explainBytes = 256 << 10

// wholeNumbers lets 12.0 stand for 12, as it does in YAML: spreadsheets and data frames write counts that way.
var wholeNumbers = json.WithUnmarshalers(json.UnmarshalFunc(func(text []byte, n *int) (err error) {
	if whole, fraction, ok := bytes.Cut(text, []byte(".")); ok && len(bytes.Trim(fraction, "0")) == 0 {
		text = whole
	}
	if string(text) != "null" {
		*n, err = strconv.Atoi(string(text))
	}
	return err
}))

// DecodeJSON reads one JSON value.
func DecodeJSON[T any](data []byte, into *T) error {
	text, err := readText(data, "JSON", MaxJSONBytes)
	if err != nil {
		return err
	}
	if err = json.Unmarshal(text, into, json.RejectUnknownMembers(true), wholeNumbers); err == nil {
		return refuseNullElements(text)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return planner.Invalidf(pointerPath(syntax.JSONPointer), "is given twice")
		}
		line := 1 + bytes.Count(text[:min(int(syntax.ByteOffset), len(text))], []byte("\n"))
		return planner.Invalidf("", "not valid JSON at line %d: %v", line, syntax.Err)
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return planner.Invalidf("", "%v", err)
	}
	// The JSON decoder stops at its first fault. JSON is also YAML, whose decoder goes on.
	bad := planner.Invalid{{Path: pointerPath(semantic.JSONPointer), Message: explainJSON(semantic)}}
	if len(text) <= explainBytes {
		more, _ := errors.AsType[planner.Invalid](DecodeYAML(text, new(T)))
		addNew(&bad, more)
	}
	return bad.Err()
}

func explainJSON(err *json.SemanticError) string {
	switch {
	case errors.Is(err.Err, json.ErrUnknownName):
		return unknownField
	case errors.Is(err.Err, strconv.ErrRange):
		return "is too large"
	case err.Err != nil && !errors.Is(err.Err, strconv.ErrSyntax), err.GoType == nil:
		return fmt.Sprint(err.Err)
	case err.GoType.Kind() == reflect.Struct || err.GoType.Kind() == reflect.Map:
		return "must be an object"
	case err.GoType.Kind() == reflect.Slice:
		return "must be a list"
	}
	return "must be " + expected(err.GoType.Kind().String())
}

func refuseNullElements(text []byte) error {
	if !bytes.Contains(text, []byte("null")) {
		return nil
	}
	var bad planner.Invalid
	tokens := jsontext.NewDecoder(bytes.NewReader(text))
	for len(bad) < planner.MaxFieldErrors {
		token, err := tokens.ReadToken()
		if err != nil {
			break
		}
		if parent, _ := tokens.StackIndex(tokens.StackDepth()); token.Kind() == 'n' && parent == '[' {
			bad.Add(pointerPath(tokens.StackPointer()), nullElement)
		}
	}
	return bad.Err()
}

// pointerPath turns /topics/0/name into topics[0].name.
func pointerPath(pointer jsontext.Pointer) string {
	var path strings.Builder
	for token := range pointer.Tokens() {
		if path.Len() > 200 {
			break
		}
		if _, err := strconv.Atoi(token); err == nil {
			path.WriteString("[" + token + "]")
		} else {
			fmt.Fprintf(&path, ".%.200s", token)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}
