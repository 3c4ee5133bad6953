// Command bench holds the weighted strategy against OR-Tools CP-SAT and against the speed of Kafka's range assignor.
// It prints each figure beside its target, and exits with 2 if one is missed. It needs python3, a JDK and Maven.
package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"planner/planner"
	"planner/planner/optimise"
)

type options struct {
	Sets      []string `default:"${sets}" enum:"${sets}" help:"The sets to run."`
	Instances string   `type:"existingdir" placeholder:"DIR" help:"Read each set from DIR/SET.jsonl, in place of generating it."`
	Stored    bool     `help:"Use the reference figures in the instance files, in place of running the solver."`
	Save      string   `type:"existingdir" placeholder:"DIR" help:"Write each set with its reference figures to DIR/SET.jsonl."`
	Seed      uint64   `default:"1" help:"The seed for generated instances."`
	First     int      `placeholder:"N" help:"Run only the first N instances of each set."`
	Seconds   float64  `default:"10" help:"The solver's time limit for one instance."`
	Verbose   bool     `short:"v" help:"Print a line for each instance."`
}

// set is a kind of instance, with its targets.
type set struct {
	name     string
	size     int
	generate func(generator, int) instance
	judge    func(*report, []trial)
}

var sets = []set{
	{"groups", 40, generator.group, (*report).groups},
	{"measured", 40, generator.measured, (*report).againstSolver},
	{"planted", 80, generator.planted, (*report).planted},
	{"replans", 24, generator.replan, (*report).replans},
	{"budgets", 16, generator.budget, (*report).budgets},
}

// trial is an instance with our answer to it.
type trial struct {
	instance
	ours planner.Summary
	took time.Duration
}

func main() {
	var o options
	cli := kong.Parse(&o, kong.Vars{"sets": "groups,measured,planted,replans,budgets,scale"})
	var r report
	cli.FatalIfErrorf(o.run(&r))
	if r.missed {
		os.Exit(2)
	}
}

func (o *options) run(r *report) error {
	if o.Stored && o.Instances == "" {
		return errors.New("--stored needs --instances")
	}
	for _, s := range sets {
		if slices.Contains(o.Sets, s.name) {
			if err := o.runSet(r, s); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	if slices.Contains(o.Sets, "scale") {
		return r.scale(o.generator())
	}
	return nil
}

func (o *options) generator() generator { return generator{rand.New(rand.NewPCG(o.Seed, 0))} }

func (o *options) runSet(r *report, s set) error {
	all, err := o.load(s)
	if err == nil && !o.Stored && s.name != "planted" {
		all, err = o.solve(all, s.name == "replans")
	}
	if err == nil && o.Save != "" {
		err = writeInstances(filepath.Join(o.Save, s.name+".jsonl"), all)
	}
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return errors.New("no instance has a reference")
	}
	fmt.Printf("\n%s: %d instances\n", s.name, len(all))
	trials := make([]trial, len(all))
	for k, in := range all {
		t := &trials[k]
		t.instance = in
		if t.ours, t.took, err = plan(in.scenario()); err != nil {
			return fmt.Errorf("%s: %w", in.Name, err)
		}
		if o.Verbose {
			fmt.Printf("  %-28.28s imbalance %.6f (reference %.6f, bound %.6f)  moves %d (reference %d)  %.1f ms\n",
				t.Name, t.ours.Imbalance, t.reference(), t.ours.LowerBound, t.ours.Moves, t.Moves, milliseconds(t.took))
		}
	}
	s.judge(r, trials)
	return nil
}

func (o *options) load(s set) (all []instance, err error) {
	if o.Instances != "" {
		all, err = readInstances(filepath.Join(o.Instances, s.name+".jsonl"))
	} else {
		g := o.generator()
		for k := range s.size {
			all = append(all, s.generate(g, k))
		}
	}
	if o.First > 0 {
		all = all[:min(o.First, len(all))]
	}
	return all, err
}

// solve returns the instances that the solver finds an assignment for, with its figures.
func (o *options) solve(all []instance, fewestMoves bool) (solved []instance, err error) {
	s, err := startSolver(o.Seconds)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	for _, in := range all {
		found, err := s.refer(&in, fewestMoves)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", in.Name, err)
		}
		if found {
			solved = append(solved, in)
		} else {
			fmt.Printf("%s is left out: the solver found no assignment\n", in.Name)
		}
	}
	return solved, nil
}

// plan times the whole way from a scenario to its score.
func plan(s *planner.Scenario) (planner.Summary, time.Duration, error) {
	start := time.Now()
	m, err := planner.Compile(s)
	if err != nil {
		return planner.Summary{}, 0, err
	}
	o, err := optimise.Assign(context.Background(), m)
	if err != nil {
		return planner.Summary{}, 0, err
	}
	return m.Score(o).Summary, time.Since(start), nil
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
