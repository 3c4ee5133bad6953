package predict

import (
	"math"

	"planner/planner"
)

func flink(m *planner.Model) (planner.Outcome, error) {
	owners := make([]int32, m.Layout.Len())
	for t, topic := range m.Layout.Topics {
		var hash int32
		for _, c := range []byte(topic) {
			hash = hash*31 + int32(c)
		}
		lo, hi := m.Layout.Span(t)
		for p := lo; p < hi; p++ {
			owners[p] = int32((int(hash*31&math.MaxInt32) + p - lo) % len(m.Members))
		}
	}
	return planner.Outcome{Owners: owners, Certainty: planner.Exact}, nil
}
