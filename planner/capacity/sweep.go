package capacity

import (
	"context"
	"slices"

	"planner/planner"
	"planner/planner/predict"
	"planner/planner/simulate"
)

// Limits on one request. Work is counted in steps: see [cost].
const (
	// MaxCounts is the most points on a curve.
	MaxCounts = 10_000
	// DefaultCounts is the most points on a curve when sizing.max_consumers is not set.
	DefaultCounts = 1000
	// MaxWork bounds the runs that the search for one recommendation may need.
	MaxWork = 2_000_000_000
	// curveWork is what the search and the curve may use together before the remaining points are left as bounds.
	curveWork = 12_000_000
)

// sample is what is known of one group. Its loads are utilisations, with growth.
type sample struct {
	// least and most enclose the peak. They are equal after a run.
	least, most float64
	// load is least in the scenario's unit, and mean the utilisation of the group as a whole.
	load, mean float64
	// certainty is empty until the strategy has run, and so are the fields below it.
	certainty planner.Certainty
	idle      int
	// fewest and fullest are the smallest and largest numbers of partitions that a consumer holds.
	fewest, fullest int
	// drain is in seconds, and infinite where there is no end to it.
	drain float64
}

func (x sample) ran() bool     { return x.certainty != "" }
func (x sample) settled() bool { return !exceeds(x.most, x.least) }

// sweep runs a fleet's strategy at many sizes, each at most once.
type sweep struct {
	*fleet
	growth float64
	// limit is the highest utilisation that fits.
	limit float64
	// spare says that a count must survive the loss of a pod.
	spare   bool
	loads   planner.Heaviest
	total   float64
	backlog *backlog
	// like is nil unless the fleet is fresh, and its strategy's shares can be summed without a run.
	like *predict.Like

	// known has the counts that were run or tightened.
	known map[int]sample
	// losses has, for the counts that were tried, the peak after the worst loss or the first that does not fit.
	losses map[int]float64
	work   int64
}

func newSweep(f *fleet, z *planner.Sizing) *sweep {
	loads := indivisible(f.base)
	if f.ranked == nil || len(f.base.Copartition) > 0 {
		f.ranked = planner.NewHeaviest(loads)
	}
	s := &sweep{
		fleet: f, growth: *z.Growth, limit: 1 - *z.Headroom, spare: z.SurviveLoss && !f.flink,
		loads: f.ranked, known: map[int]sample{}, losses: map[int]float64{},
	}
	if s.total = s.loads.Sum(len(loads)) * s.growth; f.fresh() {
		s.like = predict.NewLike(f.base, loads)
	}
	return s
}

// at returns what is known of this many pods so far.
func (s *sweep) at(pods int) sample {
	if x, ok := s.known[pods]; ok {
		return x
	}
	return s.bound(pods)
}

// cost is the work of one run: for each partition and member, 30 steps, or 200 under weighted.
func cost(m *planner.Model) int64 {
	size := int64(m.Layout.Len() + len(m.Members))
	if m.Strategy == planner.Weighted {
		return 200 * (size + 1000)
	}
	return 30 * size
}

// charge accounts for work on a group of this many members, and refuses it past the limit.
func (s *sweep) charge(ctx context.Context, steps int64, members int) error {
	if s.work += steps; s.work > MaxWork {
		return planner.Invalidf("sizing.min_consumers",
			"the search under %s reached its limit of %d steps at about %d consumers: start it there, or drop survive_loss",
			s.base.Strategy, MaxWork, members)
	}
	return ctx.Err()
}

func (s *sweep) assign(ctx context.Context, m *planner.Model) (planner.Outcome, error) {
	if err := s.charge(ctx, cost(m), len(m.Members)); err != nil {
		return planner.Outcome{}, err
	}
	return simulate.Assign(ctx, m)
}

// run runs the strategy at this many pods.
func (s *sweep) run(ctx context.Context, pods int) (sample, error) {
	if x := s.known[pods]; x.ran() {
		return x, nil
	}
	m, err := s.model(pods)
	if err != nil {
		return sample{}, err
	}
	o, err := s.assign(ctx, m)
	if err != nil {
		return sample{}, err
	}
	s.known[pods] = s.measure(m, o)
	return s.known[pods], nil
}

// measure finds the peak of an outcome, in the bad case.
func (s *sweep) measure(m *planner.Model, o planner.Outcome) sample {
	counts := m.CountsOf(o.Owners)
	loads := m.LoadsOf(o.Owners, counts)
	x := sample{least: -1, certainty: o.Certainty, fewest: int(slices.Min(counts)), fullest: int(slices.Max(counts))}
	all := 0.0
	for i, load := range loads {
		if o.Worst != nil {
			load = max(load, o.Worst[i])
		}
		capacity := s.capacity(&m.Members[i])
		if utilisation := load * s.growth / capacity; utilisation > x.least {
			x.least, x.load = utilisation, load*s.growth
		}
		if all += capacity; counts[i] == 0 {
			x.idle++
		}
	}
	x.most, x.mean, x.drain = x.least, s.total/all, s.drain(m, o, loads, x.fullest)
	return x
}

// verdict says whether this many pods fit, or nil where that needs more runs.
func (s *sweep) verdict(pods int) *bool {
	x := s.at(pods)
	least, most := x.least, x.most
	if s.spare {
		lossLeast, lossMost := s.lossBounds(pods)
		least, most = max(least, lossLeast), max(most, lossMost)
	}
	switch {
	case !s.sized:
		return nil
	case exceeds(least, s.limit):
		return new(false)
	case !exceeds(most, s.limit):
		return new(true)
	}
	return nil
}

// settle runs this many pods, and their losses where those can matter.
func (s *sweep) settle(ctx context.Context, pods int) error {
	x, err := s.run(ctx, pods)
	if err != nil || !s.spare || exceeds(x.least, s.limit) {
		return err
	}
	return s.tryLosses(ctx, pods)
}
