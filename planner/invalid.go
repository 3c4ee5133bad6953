package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// FieldError is one fault in a document.
type FieldError struct {
	// Where the fault is, such as topics[0].partitions. Empty for the document as a whole.
	Path    string `json:"path"`
	Message string `json:"message"`
}

func (e FieldError) String() string {
	if e.Path == "" {
		return e.Message
	}
	return e.Path + ": " + e.Message
}

// Invalid is the error for bad input. It lists every fault found, up to [MaxFieldErrors].
type Invalid []FieldError

// Add records a fault.
func (e *Invalid) Add(path, format string, args ...any) {
	if len(*e) < MaxFieldErrors {
		*e = append(*e, FieldError{path, fmt.Sprintf(format, args...)})
	}
}

// under puts the faults from index from onward under one element of a list. Paths are built only
// for faults, which keeps a valid scenario cheap.
func (e Invalid) under(list string, element, from int) {
	for i := from; i < len(e); i++ {
		e[i].Path = fmt.Sprintf("%s[%d].%s", list, element, e[i].Path)
	}
}

// Err returns e as an error, or nil when nothing is wrong.
func (e Invalid) Err() error {
	if len(e) == 0 {
		return nil
	}
	slices.SortStableFunc(e, func(a, b FieldError) int {
		return cmp.Or(NaturalCompare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(e)
}

func (e Invalid) Error() string {
	faults := make([]string, len(e))
	for i, fault := range e {
		faults[i] = fault.String()
	}
	return strings.Join(faults, "; ")
}

// Invalidf returns the error for one bad field.
func Invalidf(path, format string, args ...any) error {
	return Invalid{{path, fmt.Sprintf(format, args...)}}
}

func oneOf[T ~string](names []T) string {
	text := make([]string, len(names))
	for i, name := range names {
		text[i] = string(name)
	}
	return strings.Join(text[:len(text)-1], ", ") + " or " + text[len(text)-1]
}
