package predicttest

import (
	"context"
	"fmt"
	"slices"

	"planner/planner"
	"planner/planner/predict"
)

// An Answer is what a real assignor made of a scenario. It is also one line of a fixture.
type Answer struct {
	// By names the code that answered, and its version.
	By       string              `json:"by"`
	Scenario *planner.Scenario   `json:"scenario"`
	Owners   *planner.Assignment `json:"owners"`
	// Rounds is the number of rebalances, or 0 where they were not counted.
	Rounds int `json:"rounds,omitempty"`
}

// Judge predicts the answer's scenario and scores both assignments. The error says which promise was broken.
func (a Answer) Judge(ctx context.Context) (predicted, actual *planner.Result, err error) {
	m, err := planner.Compile(a.Scenario)
	if err != nil {
		return nil, nil, err
	}
	o, err := predict.Assign(ctx, m)
	if err != nil {
		return nil, nil, err
	}
	owners := m.Project(a.Owners)
	for _, list := range [][]int32{owners, o.Owners} {
		if err := checkSubscribed(m, list); err != nil {
			return nil, nil, err
		}
	}
	predicted, actual = m.Score(o), m.Score(planner.Outcome{Owners: owners})
	if want, got := Promise(predicted, o.Certainty), Promise(actual, o.Certainty); !slices.Equal(want, got) {
		return nil, nil, fmt.Errorf("promised the %s %q, but they were %q", o.Certainty, want, got)
	}
	if o.Certainty == planner.Exact && a.Rounds != 0 && a.Rounds != o.Rounds {
		return nil, nil, fmt.Errorf("promised %d rounds, but there were %d", o.Rounds, a.Rounds)
	}
	if (o.Worst == nil) != (o.Certainty == planner.Exact) {
		return nil, nil, fmt.Errorf("the certainty is %s, and the worst loads are %v", o.Certainty, o.Worst)
	}
	for i, worst := range o.Worst {
		if load := max(actual.Consumers[i].Load, predicted.Consumers[i].Load); load > worst {
			return nil, nil, fmt.Errorf("promised %s a load of at most %g, but it got %g", m.Members[i].ID, worst, load)
		}
	}
	return predicted, actual, nil
}

// Promise spells out the part of a result that a certainty vouches for.
func Promise(r *planner.Result, c planner.Certainty) []string {
	var facts []string
	for _, share := range r.Consumers {
		switch c {
		case planner.Exact:
			facts = append(facts, share.ID+": "+share.Partitions.String())
		case planner.Sets:
			facts = append(facts, share.Partitions.String())
		case planner.Counts:
			facts = append(facts, fmt.Sprint(share.Partitions.Len()))
		}
	}
	slices.SortFunc(facts, planner.NaturalCompare)
	return facts
}

func checkSubscribed(m *planner.Model, owners []int32) error {
	for p, owner := range owners {
		if t, _ := m.Layout.Locate(p); !slices.Contains(m.Subscribers(t), owner) {
			return fmt.Errorf("%s is not owned by a subscriber", m.Layout.Partition(p))
		}
	}
	return nil
}
