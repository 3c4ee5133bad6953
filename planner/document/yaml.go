package document

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"planner/planner"
)

const unknownField = "unknown field"

// maxKeyPairs bounds the sum of the squares of the mappings' sizes. It allows one mapping of 14,000 keys.
const maxKeyPairs = 200_000_000

// wholeFileFaults words the library's errors that have no line.
var wholeFileFaults = map[string]string{
	"UTF-8 octet":     "the document is not UTF-8: save it in that encoding",
	"single document": "there are several YAML documents: remove the --- between them, or give one at a time",
	"no documents":    "the document has only comments; curl's -d joins a file's lines, so use --data-binary",
}

// DecodeYAML reads one YAML document.
func DecodeYAML[T any](data []byte, into *T) error {
	text, err := readText(data, "YAML (send larger ones as JSON)", MaxYAMLBytes)
	if err != nil {
		return err
	}
	var root yaml.Node
	if err := yaml.Load(text, &root); err != nil {
		if syntax, ok := errors.AsType[*yaml.LoadError](err); ok && syntax.Mark.Line > 0 {
			return planner.Invalidf("", "not valid YAML at line %d: %s%s", syntax.Mark.Line, syntax.Message, likelyCause(text, syntax.Mark.Line))
		}
		for says, means := range wholeFileFaults {
			if strings.Contains(err.Error(), says) {
				return planner.Invalidf("", "%s", means)
			}
		}
		return planner.Invalidf("", "not valid YAML: %v", err)
	}
	tree := inspection{root: &root, sizes: map[*yaml.Node]int{}}
	tree.visit(&root, 0)
	if tree.err != nil {
		return tree.err
	}
	if err := root.Load(into, yaml.WithKnownFields()); err != nil {
		many, ok := errors.AsType[*yaml.LoadErrors](err)
		if !ok {
			return planner.Invalidf("", "not valid YAML: %v", err)
		}
		tree.faults = append(tree.faults, many.Errors...)
	}
	var bad planner.Invalid
	for _, fault := range tree.faults[:min(len(tree.faults), planner.MaxFieldErrors)] {
		bad.Add(pathAt(&root, fault.Mark), "%s (line %d)", explainYAML(fault.Message), fault.Mark.Line)
	}
	return bad.Err()
}

// likelyCause names what an editor hides, or a paste brings along, on the faulty line or the one before.
func likelyCause(text []byte, line int) string {
	lines := bytes.SplitN(text, []byte("\n"), line+1)
	near := string(bytes.Join(lines[min(max(line-2, 0), len(lines)):min(line, len(lines))], []byte("\n")))
	for _, suspect := range [][2]string{
		{"\t", "a tab: indent with spaces"},
		{"\u00a0", "a non-breaking space: type a plain one"},
		{"```", "a Markdown fence: remove it"},
		{"//", "//: a comment starts with # in YAML, and JSON has none"},
	} {
		if strings.Contains(near, suspect[0]) {
			return "; there is " + suspect[1]
		}
	}
	return ""
}

// inspection finds what the YAML decoder would accept and a user would not expect.
type inspection struct {
	sizes    map[*yaml.Node]int // of anchored values, with their aliases expanded
	aliased  int
	keyPairs int
	root     *yaml.Node
	faults   []*yaml.LoadError
	err      error
}

// visit returns the number of values in the expanded node.
func (in *inspection) visit(node *yaml.Node, depth int) int {
	if node.Kind == yaml.AliasNode {
		size, complete := in.sizes[node.Alias]
		if in.aliased += size; !complete || in.aliased > MaxAliasedValues {
			in.err = planner.Invalidf("", "YAML aliases expand to more than %d values", MaxAliasedValues)
		}
		return size
	}
	if depth > MaxDepth {
		in.err = planner.Invalidf("", "the document is nested more than %d deep", MaxDepth)
	}
	if node.Kind == yaml.MappingNode {
		in.checkKeys(node)
	}
	size := 1
	for _, child := range node.Content {
		if in.err != nil {
			break
		}
		if node.Kind == yaml.SequenceNode && child.ShortTag() == "!!null" {
			in.refuse(child, nullElement)
		}
		if child.ShortTag() == "!!int" && strings.HasPrefix(child.Value, "0") && looksOctal.MatchString(child.Value) {
			in.refuse(child, "YAML reads a leading zero as octal: drop the zero from a number, or put a name in quotes")
		}
		size += in.visit(child, depth+1)
	}
	if node.Anchor != "" {
		in.sizes[node] = size
	}
	return size
}

// checkKeys spares the decoder, which compares each key with every other and reports every equal pair.
func (in *inspection) checkKeys(mapping *yaml.Node) {
	keys := len(mapping.Content) / 2
	if in.keyPairs += keys * keys; in.keyPairs > maxKeyPairs {
		in.err = planner.Invalidf("", "the mappings are too large for YAML (line %d): send the document as JSON", mapping.Line)
	}
	seen := map[string]bool{}
	for i := 0; i < len(mapping.Content) && in.err == nil; i += 2 {
		key := mapping.Content[i]
		if seen[key.Value] {
			in.err = planner.Invalidf(pathAt(in.root, yaml.Mark{Line: key.Line, Column: key.Column}), "is given twice (line %d)", key.Line)
		}
		seen[key.Value] = true
	}
}

func (in *inspection) refuse(node *yaml.Node, message string) {
	in.faults = append(in.faults, &yaml.LoadError{Message: message, Mark: yaml.Mark{Line: node.Line, Column: node.Column}})
}

var (
	looksOctal          = regexp.MustCompile(`^0+[1-7][0-7]+$`)
	unknownFieldMessage = regexp.MustCompile(`^field .* not found in type`)
	wrongTypeMessage    = regexp.MustCompile(`^cannot construct .* into (\S+)$`)
)

// explainYAML rewords the decoder's messages, which speak of Go types and can quote a secret.
func explainYAML(message string) string {
	if unknownFieldMessage.MatchString(message) {
		return unknownField
	}
	if match := wrongTypeMessage.FindStringSubmatch(message); match != nil {
		return "must be " + expected(match[1])
	}
	return message
}

// pathAt returns the path of the value or key that starts at a position.
func pathAt(node *yaml.Node, at yaml.Mark) string {
	var path strings.Builder
	for len(node.Content) > 0 {
		// A block mapping starts where its first key does, and a fault there is taken to be the key's.
		last := -1
		for i, child := range node.Content {
			if child.Line > at.Line || child.Line == at.Line && child.Column > at.Column {
				break
			}
			last = i
		}
		if last < 0 {
			break
		}
		switch node.Kind {
		case yaml.SequenceNode:
			fmt.Fprintf(&path, "[%d]", last)
		case yaml.MappingNode:
			fmt.Fprintf(&path, ".%.200s", node.Content[last&^1].Value)
		}
		node = node.Content[last]
	}
	return strings.TrimPrefix(path.String(), ".")
}
