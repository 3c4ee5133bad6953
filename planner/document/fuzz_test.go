package document_test

import (
	"errors"
	"testing"

	"planner/planner"
	"planner/planner/document"
)

// FuzzDecode holds that any bytes give either a fault that names its cause, or a scenario that survives being written and read.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(cleanYAML))
	f.Add([]byte(cleanJSON))
	f.Add([]byte("base: &b {id: a}\nconsumers: [{<<: *b, weight: 2}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second planner.Scenario
		if err := document.Decode(data, &first); err != nil {
			if _, ok := errors.AsType[planner.Invalid](err); !ok {
				t.Fatalf("the error is not a planner.Invalid: %v", err)
			}
			return
		}
		if _, err := planner.Compile(&first); err != nil {
			return
		}
		want, err := document.JSON(first)
		if err != nil {
			t.Fatal(err)
		}
		written, err := document.YAML(first)
		if err == nil {
			err = document.Decode(written, &second)
		}
		if got, _ := document.JSON(second); err != nil || string(got) != string(want) {
			t.Fatalf("%s was written as\n%s\nand reads as %s, %v", want, written, got, err)
		}
	})
}
