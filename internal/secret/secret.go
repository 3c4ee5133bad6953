// Package secret lets a configuration name a secret without holding it.
package secret

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Value says where a secret is kept: {env: NAME} or {file: PATH}. It never holds the secret, so printing it is safe.
type Value struct {
	Env  string `yaml:"env"`
	File string `yaml:"file"`
}

var errForm = errors.New("a secret must be given as {env: NAME} or {file: PATH}")

// UnmarshalYAML refuses a secret written in place, without quoting it as the decoder's own error would.
func (v *Value) UnmarshalYAML(node *yaml.Node) error {
	var place map[string]string
	if node.Load(&place) != nil || len(place) != 1 {
		return errForm
	}
	*v = Value{Env: place["env"], File: place["file"]}
	if v.IsZero() {
		return errForm
	}
	return nil
}

// IsZero reports whether no secret is named.
func (v Value) IsZero() bool { return v == Value{} }

// Read returns the secret as it is now, so a rotated file takes effect. A file's last line break is dropped.
// A named secret that is missing or empty is an error; the zero Value reads as "".
func (v Value) Read() (string, error) {
	switch {
	case v.Env != "":
		text := os.Getenv(v.Env)
		if text == "" {
			return "", fmt.Errorf("the environment variable %s is not set", v.Env)
		}
		return text, nil
	case v.File != "":
		content, err := os.ReadFile(v.File)
		text := strings.TrimRight(string(content), "\r\n")
		if err == nil && text == "" {
			err = fmt.Errorf("the file %s is empty", v.File)
		}
		return text, err
	}
	return "", nil
}
