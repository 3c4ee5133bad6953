package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"

	"planner/planner"
)

// instance is one line of an instance file: a scenario, or loads for equal consumers, with the reference's figures.
type instance struct {
	Name      string            `json:"name"`
	Scenario  *planner.Scenario `json:"scenario,omitempty"`
	Load      []float64         `json:"load,omitempty"`
	Consumers int               `json:"consumers,omitempty"`

	Imbalance float64 `json:"imbalance,omitempty"`
	// Peak is the solver's highest load, and Optimum the one that a planted instance was built around.
	Peak    float64 `json:"peak,omitempty"`
	Optimum float64 `json:"optimum,omitempty"`
	Moves   int     `json:"moves,omitempty"`
	Proved  bool    `json:"proved,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
}

func (in *instance) scenario() *planner.Scenario {
	if in.Scenario != nil {
		return in.Scenario
	}
	return &planner.Scenario{
		Topics: []planner.Topic{{Name: "jobs", Partitions: len(in.Load), Load: in.Load}},
		Group:  planner.Group{Consumers: []planner.Consumer{{ID: "c", Replicas: &in.Consumers}}},
	}
}

// reference returns the reference's imbalance, or 0 where there is none.
func (in *instance) reference() float64 {
	if peak := max(in.Peak, in.Optimum); peak > 0 {
		return peak * float64(in.Consumers) / total(in.Load)
	}
	return in.Imbalance
}

func total(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}

func readInstances(path string) ([]instance, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var all []instance
	for lines := json.NewDecoder(bytes.NewReader(data)); lines.More(); {
		var in instance
		if err := lines.Decode(&in); err != nil {
			return nil, fmt.Errorf("%s, instance %d: %w", path, len(all)+1, err)
		}
		all = append(all, in)
	}
	return all, nil
}

func writeInstances(path string, all []instance) error {
	var data bytes.Buffer
	for _, in := range all {
		if err := json.NewEncoder(&data).Encode(in); err != nil {
			return err
		}
	}
	return os.WriteFile(path, data.Bytes(), 0o644)
}
