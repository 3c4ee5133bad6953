// Package flinktest holds a prediction against what Flink really did, in a running cluster or on record.
package flinktest

import (
	"fmt"
	"slices"

	"planner/planner"
)

// Answer is what Flink made of a scenario.
type Answer struct {
	Flink     string              `json:"flink"`
	Connector string              `json:"connector"`
	Scenario  *planner.Scenario   `json:"scenario"`
	Owners    *planner.Assignment `json:"owners"`
}

// Agrees returns an error unless the actual owners keep every promise of the result. It ignores the partitions that
// the result lacks, which a job reads only because they are in its state.
func Agrees(r *planner.Result, actual *planner.Assignment) error {
	if r.Certainty == planner.Exact && len(r.Candidates) > 0 {
		return fmt.Errorf("the result is exact, yet has %d open partitions", len(r.Candidates))
	}
	allowed := map[planner.Partition][]string{}
	for _, c := range r.Candidates {
		allowed[c.Partition] = c.Owners
	}
	named := r.Certainty == planner.Exact || len(r.Candidates) > 0
	counts := map[string]int{}
	for _, share := range r.Consumers {
		for p := range share.Partitions.All() {
			if allowed[p] == nil {
				allowed[p] = []string{share.ID}
			}
			owner, read := actual.Owner(p.Topic, p.Number)
			if counts[owner]++; !read || named && !slices.Contains(allowed[p], owner) {
				return fmt.Errorf("%s went to subtask %q, not to one of %q", p, owner, allowed[p])
			}
		}
	}
	var got, promised []int
	for _, share := range r.Consumers {
		got, promised = append(got, counts[share.ID]), append(promised, share.Partitions.Len())
	}
	slices.Sort(got)
	slices.Sort(promised)
	if r.Certainty != planner.Estimate && !slices.Equal(got, promised) {
		return fmt.Errorf("the counts are %v, not %v", got, promised)
	}
	return nil
}
