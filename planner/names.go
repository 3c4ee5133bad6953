package planner

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// CheckTopicName applies Kafka's rule for a topic name.
func CheckTopicName(name string) error {
	if name == "" {
		return errors.New("a topic name is required")
	}
	legal := len(name) <= 249 && name != "." && name != ".."
	for i := 0; legal && i < len(name); i++ {
		c := name[i]
		legal = 'a' <= c && c <= 'z' || isDigit(c) || c == '-' || c == '.' || c == '_' || 'A' <= c && c <= 'Z'
	}
	if !legal {
		return fmt.Errorf("%.260q is not a topic name: Kafka allows 1 to 249 letters, digits, '.', '_' and '-'", name)
	}
	return nil
}

// CheckID applies the rule for a group id or a consumer id.
func CheckID(id string) error {
	switch {
	case strings.TrimSpace(id) == "":
		return errors.New("must not be blank")
	case len(id) > MaxIDBytes:
		return fmt.Errorf("must be at most %d bytes long", MaxIDBytes)
	case !IsText(id):
		return errors.New("must be UTF-8 text with no NUL")
	}
	return nil
}

// CheckGroupID applies the rule for the id of a group that is named in a URL.
func CheckGroupID(id string) error {
	if id == "." || id == ".." {
		return fmt.Errorf("%q cannot be part of a URL path, which takes it for a directory", id)
	}
	return CheckID(id)
}

// IsText reports whether a string is UTF-8 with no NUL, which is all that Postgres can hold as text.
func IsText(s string) bool { return utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 }
