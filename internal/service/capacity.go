package service

import (
	"context"
	"errors"
	"fmt"

	"planner/internal/admission"
	"planner/planner"
	"planner/planner/adopt"
	"planner/planner/capacity"
	"planner/planner/live"
	"planner/storage"
)

// Capacity answers a scenario's sizing. The notes, which are about where the scenario came from, join the findings.
func (s *Service) Capacity(ctx context.Context, scenario *planner.Scenario, notes []planner.Finding) (*capacity.Forecast, error) {
	// A sweep may take as long as this many simulations.
	const runs = 50
	if err := admission.Scenario(ctx, scenario, runs); err != nil {
		return nil, err
	}
	report, err := capacity.Plan(ctx, scenario)
	if err == nil {
		report.Findings = planner.WorstFirst(append(report.Findings, notes...))
	}
	return report, err
}

// GroupCapacity sizes a stored group or, where none is stored, the running one. With a sampling, and always for a
// group that is not stored, the traffic is measured and the backlog is the group's lag.
func (s *Service) GroupCapacity(ctx context.Context, key storage.Key, z planner.Sizing, sampling *planner.Sampling) (*capacity.Forecast, error) {
	var bad planner.Invalid
	if z.Validate(&bad); len(bad) > 0 {
		return nil, bad.Err()
	}
	d, err := s.newDraft(ctx, key)
	switch {
	case errors.Is(err, storage.ErrNotFound) && s.brokers[key.Cluster] != nil:
		d, err = s.runningDraft(ctx, key, sampling)
	case err == nil:
		err = s.completeDraft(ctx, d, sampling)
	}
	if err != nil {
		return nil, err
	}
	if d.Inputs.Sizing = &z; d.Load != nil {
		for _, note := range d.Load.Notes {
			d.notes = append(d.notes, planner.Finding{Code: "load-measurement", Severity: planner.Info, Message: note})
		}
		s.takeLag(ctx, d)
	}
	return s.Capacity(ctx, &d.Inputs, d.notes)
}

// completeDraft gives a stored group the traffic and the owners that its next plan would start from.
func (s *Service) completeDraft(ctx context.Context, d *draft, sampling *planner.Sampling) error {
	if sampling != nil {
		if err := s.applyLiveLoad(ctx, d, &planner.LoadRequest{Sampling: *sampling}); err != nil {
			return err
		}
	}
	return s.findPrevious(ctx, d)
}

func (s *Service) runningDraft(ctx context.Context, key storage.Key, sampling *planner.Sampling) (*draft, error) {
	request := adopt.ImportRequest{DryRun: true}
	if sampling != nil {
		request.Sampling = *sampling
	}
	imported, err := s.Import(ctx, key, request)
	if err != nil {
		return nil, err
	}
	d := &draft{key: key}
	d.Inputs, d.Load = *imported.Scenario, &imported.Load
	for _, note := range imported.Notes {
		d.notes = append(d.notes, planner.Finding{Code: "assumed", Severity: planner.Info, Message: note})
	}
	return d, nil
}

// takeLag makes the group's lag the backlog of the draft's sizing, unless that has its own. A lag that is unknown
// anywhere gives no backlog at all, since the time to drain the rest would flatter.
func (s *Service) takeLag(ctx context.Context, d *draft) {
	z := d.Inputs.Sizing
	sized := z.ConsumerCapacity != nil || len(d.Inputs.Consumers) > 0 && d.Inputs.Consumers[0].Capacity != nil
	if z.Backlog != nil || !sized || d.Inputs.BalanceOn == planner.Bytes {
		return
	}
	view, err := s.Live(ctx, d.key)
	if err == nil {
		z.Lag, err = lagOf(view, &d.Inputs)
	}
	if err != nil {
		d.notes = append(d.notes, planner.Finding{
			Code: "backlog-unknown", Severity: planner.Warning, Message: fmt.Sprintf("there is no time to drain, as %v", err),
			Fix: "give a backlog",
		})
	}
}

// lagOf returns the lag of each partition that the scenario reads.
func lagOf(view *live.View, scenario *planner.Scenario) (map[string][]float64, error) {
	known := map[planner.Partition]float64{}
	for _, p := range view.Partitions {
		if p.Lag != nil {
			known[p.Partition] = float64(*p.Lag)
		}
	}
	lag := map[string][]float64{}
	for _, topic := range scenario.Topics {
		for number := range topic.Partitions {
			p := planner.Partition{Topic: topic.Name, Number: number}
			waiting, ok := known[p]
			if !ok {
				return nil, fmt.Errorf("the lag of %s is unknown", p)
			}
			lag[topic.Name] = append(lag[topic.Name], waiting)
		}
	}
	return lag, nil
}
