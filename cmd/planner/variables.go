package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// sharedFlags mean the same to every command that has them.
var sharedFlags = []string{"server", "token", "cluster", "output"}

// nameVariables gives each flag a variable. Those of serve and the shared ones are named for the flag alone. The others name
// their command too, so that the file meant for apply is not overwritten by import, nor a remap confirmed for a rollback.
func nameVariables(k *kong.Kong) error {
	for _, command := range k.Model.Children {
		for _, flag := range command.Flags {
			name := command.Name + "-" + flag.Name
			if command.Name == "serve" || slices.Contains(sharedFlags, flag.Name) {
				name = flag.Name
			}
			flag.Envs = []string{"PLANNER_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))}
			flag.Tag.Envs = flag.Envs
		}
	}
	return nil
}
