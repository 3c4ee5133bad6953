package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestBinaryHoldsNoTestBroker(t *testing.T) {
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(packages), "/pkg/kgo\n") {
		t.Fatalf("list the binary's packages: %v\n%s", err, packages)
	}
	if strings.Contains(string(packages), "/kfake") {
		t.Error("the binary imports kfake")
	}
}
