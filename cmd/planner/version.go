package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"planner/planner"
)

// version is set when a release is built. Otherwise the go command's record of the checkout serves.
var version string

func versionText() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return cmp.Or(version, recorded, "(devel)")
}

type versionCommand struct{}

func (versionCommand) Run(t *terminal) error {
	_, err := fmt.Fprintf(t.stdout, "planner %s, algorithm %d, %s %s/%s\n", versionText(), planner.Algorithm, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
