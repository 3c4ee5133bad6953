package main

import (
	"fmt"
	"io"
	"os"

	"planner/planner/document"
)

// readFile reads a file, or standard input for "-". It stops just past the size that a document may have.
func readFile(t *terminal, path string) ([]byte, error) {
	source := t.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	return io.ReadAll(io.LimitReader(source, document.MaxJSONBytes+1))
}

// readDocument decodes a YAML or JSON file.
func readDocument[T any](t *terminal, path string) (*T, error) {
	data, err := readFile(t, path)
	if err != nil {
		return nil, err
	}
	value := new(T)
	if err := document.Decode(data, value); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}
