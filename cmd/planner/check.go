package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"planner/internal/render"
	"planner/planner"
	"planner/planner/check"
	"planner/planner/document"
	"planner/planner/health"
)

type checkCommand struct {
	Targets []string         `arg:"" name:"group-or-files" help:"A Kafka group id; or a scenario file, a .properties file, or both (- is standard input)."`
	IsGroup bool             `help:"Take the argument as a group id, although it looks like a file."`
	FailOn  planner.Severity `enum:"info,warning,error" default:"warning" help:"The mildest finding that fails the check: info, warning or error."`
	serverFlags
	outputFlags
}

func (c *checkCommand) Run(ctx context.Context, t *terminal) error {
	if len(c.Targets) == 1 && (c.IsGroup || !looksLikeFile(c.Targets[0])) {
		report, err := c.client().Health(ctx, c.Targets[0])
		if err != nil {
			return err
		}
		return c.gate(report.Checklist, show(t, c.outputFlags, report, (*render.Page).Health))
	}
	list, err := checkFiles(ctx, t, c.Targets)
	if err != nil {
		return err
	}
	return c.gate(list, show(t, c.outputFlags, list, (*render.Page).Checklist))
}

// gate turns a checklist into an exit code, unless it could not be shown.
func (c *checkCommand) gate(list health.Checklist, unshown error) error {
	switch {
	case unshown != nil:
		return unshown
	case len(list.Findings) > 0 && list.Findings[0].Severity.Rank() >= c.FailOn.Rank():
		return exitFailed
	case len(list.Reasons) > 0:
		return exitUnknown
	}
	return nil
}

func looksLikeFile(target string) bool {
	info, err := os.Stat(target)
	named := slices.Contains([]string{".yaml", ".yml", ".json", ".properties"}, filepath.Ext(target))
	return target == "-" || named || err == nil && !info.IsDir()
}

// propertiesStart matches a text whose first line, comments apart,
// starts with a dotted name or has the form name=value. No scenario does.
var propertiesStart = regexp.MustCompile(`^(\s*[#!].*\n)*\s*[\w-]+(\.|\s*=)`)

// checkFiles checks at most one scenario. The .properties files add to its settings, the later ones winning.
func checkFiles(ctx context.Context, t *terminal, paths []string) (health.Checklist, error) {
	var scenario *planner.Scenario
	settings := planner.Settings{}
	for _, path := range paths {
		data, err := readFile(t, path)
		if err == nil {
			data, err = document.Text(data)
		}
		if err != nil {
			return health.Checklist{}, err
		}
		switch {
		case filepath.Ext(path) == ".properties" || propertiesStart.Match(data):
			err = addProperties(settings, data)
		case scenario != nil:
			err = errors.New("only one scenario can be checked at a time")
		default:
			scenario = &planner.Scenario{}
			err = document.Decode(data, scenario)
		}
		if err != nil {
			return health.Checklist{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	if scenario == nil {
		return health.NewChecklist(check.Settings(&planner.Group{Settings: settings})), nil
	}
	if scenario.Settings == nil {
		scenario.Settings = planner.Settings{}
	}
	maps.Copy(scenario.Settings, settings)
	return health.OfScenario(ctx, scenario)
}

func addProperties(settings planner.Settings, text []byte) error {
	read, err := planner.ParseProperties(string(text))
	if err != nil {
		return err
	}
	if len(read) == 0 {
		return errors.New("holds no consumer setting, such as group.id")
	}
	maps.Copy(settings, read)
	return read.Validate()
}
