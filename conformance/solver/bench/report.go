package main

import (
	"fmt"
	"slices"

	"planner/planner"
)

// report prints figures beside their targets.
type report struct{ missed bool }

func (r *report) atMost(what string, got, target float64) {
	r.line(what, got, "at most", target, got <= target*(1+1e-9))
}

func (r *report) atLeast(what string, got, target float64) {
	r.line(what, got, "at least", target, got >= target)
}

func (r *report) line(what string, got float64, side string, target float64, met bool) {
	verdict := "met"
	if !met {
		verdict, r.missed = "MISSED", true
	}
	fmt.Printf("  %-52s %10.4g   %s %g: %s\n", what, got, side, target, verdict)
}

func note(what string, got float64) { fmt.Printf("  %-52s %10.4g\n", what, got) }

func each(trials []trial, figure func(trial) float64) []float64 {
	figures := make([]float64, len(trials))
	for k, t := range trials {
		figures[k] = figure(t)
	}
	return figures
}

func percentAbove(got, reference float64) float64 { return 100 * (got/reference - 1) }

func (t trial) aboveReference() float64 { return percentAbove(t.ours.Imbalance, t.reference()) }
func (t trial) aboveBound() float64     { return percentAbove(t.ours.Imbalance, t.ours.LowerBound) }
func (t trial) milliseconds() float64   { return milliseconds(t.took) }

// percentWithin returns the percentage of the figures that are at or below a limit.
func percentWithin(figures []float64, limit float64) float64 {
	within := 0
	for _, figure := range figures {
		if figure <= limit {
			within++
		}
	}
	return float64(100*within) / float64(len(figures))
}

func mean(figures []float64) float64 { return total(figures) / float64(len(figures)) }

func (r *report) againstSolver(trials []trial) {
	above, ours := each(trials, trial.aboveReference), total(each(trials, trial.milliseconds))
	r.atLeast("as good as the solver (to 0.01%), % of instances", percentWithin(above, 0.01), 95)
	note("better than the solver by over 0.01%, % of instances", percentWithin(above, -0.01))
	r.atMost("worst, % above the solver", slices.Max(above), 0.5)
	note("mean, % above the solver", mean(above))
	r.soundBounds(trials)
	note("our time, ms", ours)
	r.atLeast("the solver's time ÷ ours", 1000*total(each(trials, func(t trial) float64 { return t.Seconds }))/ours, 300)
}

// soundBounds checks that no bound is above the reference, which a file may give to six decimals only.
func (r *report) soundBounds(trials []trial) {
	over := each(trials, func(t trial) float64 { return t.ours.LowerBound - t.reference() })
	r.atLeast("our bound is not above the reference, % of instances", percentWithin(over, 1e-6), 100)
}

func (r *report) groups(trials []trial) {
	r.againstSolver(trials)
	r.atLeast("within 1% of our own bound, % of instances", percentWithin(each(trials, trial.aboveBound), 1), 90)
}

func (r *report) planted(trials []trial) {
	above := each(trials, trial.aboveReference)
	r.atMost("mean, % above the optimum", mean(above), 0.1)
	r.atMost("worst, % above the optimum", slices.Max(above), 1)
	r.soundBounds(trials)
	note("our time, ms", total(each(trials, trial.milliseconds)))
}

func (r *report) replans(trials []trial) {
	ours := total(each(trials, func(t trial) float64 { return float64(t.ours.Moves) }))
	r.atMost("our moves ÷ the solver's", ours/total(each(trials, func(t trial) float64 { return float64(t.Moves) })), 1.05)
	r.atMost("worst imbalance ÷ that of a fresh plan", slices.Max(each(trials, trial.overFresh)), 1+planner.DefaultTolerance)
	note("our time, ms", total(each(trials, trial.milliseconds)))
}

func (t trial) overFresh() float64 {
	s := *t.scenario()
	s.Previous = nil
	fresh, _, _ := plan(&s) // it has been planned with previous, so it is valid
	return t.ours.Imbalance / fresh.Imbalance
}

func (r *report) budgets(trials []trial) {
	above := each(trials, trial.aboveReference)
	r.atLeast("within 0.1% of the solver, % of instances", percentWithin(above, 0.1), 90)
	r.atMost("worst, % above the solver", slices.Max(above), 1)
	note("our time, ms", total(each(trials, trial.milliseconds)))
}
