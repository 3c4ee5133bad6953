package capacity

import (
	"cmp"
	"context"
	"slices"

	"planner/planner"
	"planner/planner/simulate"
)

// Limits on one request. Work is counted in steps: see [sweep.cost].
const (
	// MaxCounts is the most points on a curve.
	MaxCounts = 10_000
	// DefaultCounts is the most points on a curve when sizing.max_consumers is not set.
	DefaultCounts = 1000
	// MaxWork bounds the runs that the search for one recommendation may need.
	MaxWork = 2_000_000_000
	// curveWork is what the search and the curve may use together before the remaining points are left as bounds.
	curveWork = 12_000_000
	// maxParallelism is the most subtasks that Flink runs.
	maxParallelism = 32768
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
	loads   ranking
	backlog *backlog

	runs map[int]sample
	// losses has, for the counts that were tried, the peak after the worst loss or the first that does not fit.
	losses map[int]float64
	work   int64
}

func newSweep(f *fleet, z *planner.Sizing) *sweep {
	return &sweep{
		fleet: f, growth: *z.Growth, limit: 1 - *z.Headroom, spare: z.SurviveLoss && !f.flink(),
		loads: rank(indivisible(f.base)), runs: map[int]sample{}, losses: map[int]float64{},
	}
}

// at returns what is known of this many pods so far.
func (s *sweep) at(pods int) sample {
	if x, ok := s.runs[pods]; ok {
		return x
	}
	return s.bound(pods)
}

// cost is the work of one run: a step for each partition and member, times a factor for the kind of run.
func (s *sweep) cost(m *planner.Model) int64 {
	steps := int64(m.Layout.Len() + len(m.Members))
	switch {
	case m.Strategy == planner.Weighted:
		return 200*steps + 200_000
	case !s.fresh() || m.Previous != nil:
		return 50 * steps
	}
	return steps
}

// charge accounts for one run of m, and refuses it past the limit.
func (s *sweep) charge(ctx context.Context, m *planner.Model) error {
	if s.work += s.cost(m); s.work > MaxWork {
		return planner.Invalidf("sizing.min_consumers",
			"the search under %s reached its limit of %d steps at about %d consumers, and fewer do not fit: start it there",
			m.Strategy, MaxWork, len(m.Members))
	}
	return ctx.Err()
}

func (s *sweep) assign(ctx context.Context, m *planner.Model) (planner.Outcome, error) {
	if err := s.charge(ctx, m); err != nil {
		return planner.Outcome{}, err
	}
	return simulate.Assign(ctx, m)
}

// run runs the strategy at this many pods.
func (s *sweep) run(ctx context.Context, pods int) (sample, error) {
	if x, ok := s.runs[pods]; ok {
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
	s.runs[pods] = s.measure(m, o)
	return s.runs[pods], nil
}

// measure finds the peak of an outcome, in the bad case.
func (s *sweep) measure(m *planner.Model, o planner.Outcome) sample {
	loads, counts := tally(o.Owners, m.Load, len(m.Members))
	x := sample{least: -1, certainty: o.Certainty, fewest: slices.Min(counts), fullest: slices.Max(counts)}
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
	x.most, x.mean, x.drain = x.least, s.loads.total()*s.growth/all, s.drain(m, o, loads, x.fullest)
	return x
}

// tally sums a figure of each partition by owner, and counts the partitions. A nil figure is 1 everywhere.
func tally(owners []int32, figure []float64, members int) (sums []float64, counts []int) {
	sums, counts = make([]float64, members), make([]int, members)
	for p, owner := range owners {
		if owner < 0 {
			continue
		}
		if counts[owner]++; figure == nil {
			sums[owner]++
		} else {
			sums[owner] += figure[p]
		}
	}
	return sums, counts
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

// smallest returns the fewest pods from lo to hi that fit, or 0. A higher count can be worse than a
// lower one, so it goes up one at a time, and skips only what a bound settles.
func (s *sweep) smallest(ctx context.Context, lo, hi int) (int, error) {
	for pods := lo; pods <= hi && s.sized; pods++ {
		if s.verdict(pods) == nil {
			if err := s.settle(ctx, pods); err != nil {
				return 0, err
			}
		}
		if *s.verdict(pods) {
			return pods, nil
		}
	}
	return 0, nil
}

// fill spends what is left of the curve's work on the counts from lo to hi: first on those that bounds
// leave open, and from the centre outwards.
func (s *sweep) fill(ctx context.Context, lo, hi, centre int) error {
	order, priority := make([]int, 0, hi-lo+1), make([]int, hi-lo+1)
	for pods := lo; pods <= hi; pods++ {
		order, priority[pods-lo] = append(order, pods), max(pods-centre, centre-pods)
		if s.at(pods).settled() {
			priority[pods-lo] += planner.MaxMembers
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(priority[a-lo], priority[b-lo]) })
	for _, pods := range order {
		if s.work >= curveWork {
			break
		}
		if err := s.settle(ctx, pods); err != nil {
			return err
		}
	}
	return nil
}

// span returns the fewest and the most pods to search.
func (s *sweep) span(z *planner.Sizing) (lo, hi int, err error) {
	ceiling := planner.MaxMembers
	if s.flink() {
		ceiling = maxParallelism
	}
	lo, hi = 1, (ceiling-len(s.fixed))/s.threads
	if z.MinConsumers != nil {
		lo = max(1, ceilDiv(*z.MinConsumers-len(s.fixed), s.threads))
	}
	switch {
	case z.MaxConsumers != nil:
		hi = min(hi, (*z.MaxConsumers-len(s.fixed))/s.threads)
	case s.flink():
		// Topics collide under the hash rule, so subtasks beyond the partition count can still help.
		hi = min(hi, max(lo, 128, 2*s.base.Layout.Len()))
	default:
		hi = min(hi, max(lo, s.usable()))
	}
	switch {
	case lo > hi:
		return 0, 0, planner.Invalidf("sizing.max_consumers", "leaves no count to try: the next is %d consumers", s.size(lo))
	case z.MaxConsumers != nil && hi-lo >= MaxCounts:
		return 0, 0, planner.Invalidf("sizing.max_consumers", "spans %d counts, and the limit is %d: raise min_consumers", hi-lo+1, MaxCounts)
	}
	return lo, hi, nil
}

// usable is the number of pods beyond which more can only idle.
func (s *sweep) usable() int {
	members := s.base.Layout.Len()
	switch s.base.Strategy {
	case planner.Range, planner.ServerRange, planner.Modulo:
		// These deal out each topic from the first member on, but for kafka-go's range.
		if s.base.Client != planner.KafkaGo {
			members = slices.MaxFunc(s.base.Topics, func(a, b *planner.Topic) int { return a.Partitions - b.Partitions }).Partitions
		}
	}
	if s.spare {
		members += s.threads
	}
	return ceilDiv(members, s.threads)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
