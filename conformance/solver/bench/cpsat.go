package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"planner/conformance/rig"
	"planner/planner"
)

// replanImbalance is the imbalance that the solver must reach in a replan, with the fewest moves.
const replanImbalance = 1.05

// solver is a Python process that runs cpsat.py, which describes the fields of its requests and replies.
type solver struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	seconds  float64
}

type request struct {
	Loads     []int64   `json:"loads"`
	Weights   []int64   `json:"weights"`
	Allowed   [][]int32 `json:"allowed"`
	Leaders   []int     `json:"leaders"`
	Previous  []int32   `json:"previous"`
	MaxMoves  *int      `json:"max_moves"`
	Imbalance *float64  `json:"imbalance"`
	Seconds   float64   `json:"seconds"`
}

type reply struct {
	Owners  []int32
	Proved  bool
	Seconds float64
}

// startSolver installs OR-Tools in a virtual environment in the user's cache, and starts it.
func startSolver(seconds float64) (*solver, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	env := filepath.Join(cache, "planner-conformance", "ortools")
	python := filepath.Join(env, "bin", "python")
	for _, args := range [][]string{
		{"python3", "-m", "venv", env},
		{python, "-m", "pip", "install", "--quiet", "--requirement", rig.Path("solver/bench/requirements.txt")},
	} {
		if output, err := rig.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("install OR-Tools: %w\n%s", err, output)
		}
	}
	s := &solver{cmd: rig.Command(python, rig.Path("solver/bench/cpsat.py")), seconds: seconds}
	s.cmd.Stderr = os.Stderr
	if s.requests, err = s.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.replies = json.NewDecoder(replies)
	return s, s.cmd.Start()
}

func (s *solver) stop() error { return errors.Join(s.requests.Close(), s.cmd.Wait()) }

// refer replaces an instance's reference figures with the solver's. It reports false if the solver found no assignment.
func (s *solver) refer(in *instance, fewestMoves bool) (bool, error) {
	m, err := planner.Compile(in.scenario())
	if err != nil {
		return false, err
	}
	ask, err := newRequest(m)
	if err != nil {
		return false, err
	}
	if ask.Seconds = s.seconds; fewestMoves {
		ask.Imbalance = new(replanImbalance)
	}
	var got reply
	if err := json.NewEncoder(s.requests).Encode(ask); err != nil {
		return false, fmt.Errorf("write to the solver: %w", err)
	}
	if err := s.replies.Decode(&got); err != nil {
		return false, fmt.Errorf("read from the solver: %w", err)
	}
	if len(got.Owners) == 0 {
		return false, nil
	}
	sum := m.Score(planner.Outcome{Owners: got.Owners}).Summary
	in.Imbalance, in.Moves, in.Peak, in.Proved, in.Seconds = sum.Imbalance, sum.Moves, 0, got.Proved, got.Seconds
	return true, nil
}

func newRequest(m *planner.Model) (request, error) {
	r := request{Previous: m.Previous, MaxMoves: m.Scenario.MaxMoves}
	if r.Previous == nil {
		r.Previous = planner.Unowned(m.Layout.Len())
	}
	whole := true
	for _, member := range m.Members {
		r.Weights, whole = append(r.Weights, int64(member.Weight)), whole && member.Weight == math.Trunc(member.Weight)
	}
	for p := range m.Layout.Len() {
		t, number := m.Layout.Locate(p)
		allowed := m.Pools[m.Pool(t, p)]
		if m.Pins != nil && m.Pins[p] != planner.NoOwner {
			allowed = m.Pins[p : p+1]
		}
		r.Loads, whole = append(r.Loads, int64(m.LoadOf(p))), whole && m.LoadOf(p) == math.Trunc(m.LoadOf(p))
		r.Allowed, r.Leaders = append(r.Allowed, allowed), append(r.Leaders, leader(m, t, number))
	}
	if !whole {
		return r, errors.New("the solver needs whole numbers for loads and weights")
	}
	return r, nil
}

// leader returns the first partition that copartition ties this one to, which may be itself.
func leader(m *planner.Model, t, number int) int {
	tied := []int{t}
	if k := slices.IndexFunc(m.Copartition, func(topics []int) bool { return slices.Contains(topics, t) }); k >= 0 {
		tied = m.Copartition[k]
	}
	first := tied[slices.IndexFunc(tied, func(t int) bool { return number < m.Topics[t].Partitions })]
	lo, _ := m.Layout.Span(first)
	return lo + number
}
