// Package manual runs the example commands of the README and the docs.
package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"planner/conformance/rig"
)

var (
	// A block fenced as sh runs against a fresh service without brokers. One that needs more is fenced as console.
	// Of those, the commands about the running group payments run against a real broker.
	shellBlock  = regexp.MustCompile("(?ms)^```sh\n(.*?)^```")
	liveCommand = regexp.MustCompile(`(?m)^\$ ((?:planner|curl) .*payments(?:.*\\\n)*.*)`)
	link        = regexp.MustCompile(`\]\(([^)#:]+)(?:#[^)]*)?\)`)
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(rig.Path("../docs/*.md"))
	check(t, err)
	texts := map[string]string{}
	for _, path := range append(paths, rig.Path("../README.md")) {
		text, err := os.ReadFile(path)
		check(t, err)
		texts[path] = string(text)
	}
	return texts
}

// shell returns a function that runs a script as a reader would: with planner installed, and with this service and broker
// in place of those on localhost. It runs outside the checkout, so that the files that the scripts write stay out of it.
func shell(t *testing.T, service *rig.Planner, broker string) func(script string) {
	t.Helper()
	binary, err := rig.PlannerBinary()
	check(t, err)
	dir := t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(rig.Path("../examples"))))
	check(t, os.WriteFile(filepath.Join(dir, ".curlrc"), []byte("fail\nsilent\nshow-error\n"), 0o600))
	addresses := strings.NewReplacer("localhost:8080", strings.TrimPrefix(service.URL, "http://"), "localhost:9092", broker)
	return func(script string) {
		cmd := exec.Command("bash", "-euo", "pipefail", "-c", addresses.Replace(script))
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"), "PLANNER_SERVER="+service.URL, "CURL_HOME="+dir)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s\n%v: %.3000s", script, err, output)
		}
	}
}

func TestExampleCommandsWork(t *testing.T) {
	for path, text := range pages(t) {
		blocks := shellBlock.FindAllStringSubmatch(text, -1)
		if len(blocks) == 0 {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			service, err := rig.StartPlanner()
			check(t, err)
			defer service.Stop()
			run := shell(t, service, "")
			for _, block := range blocks {
				run(block[1])
			}
		})
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for path, text := range pages(t) {
		for _, target := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), target[1])); err != nil {
				t.Errorf("%s: %v", filepath.Base(path), err)
			}
		}
	}
}
