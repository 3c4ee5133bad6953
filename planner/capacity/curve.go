package capacity

import (
	"cmp"
	"context"
	"math"
)

// drawCurve fills in the curve. Left to itself, it shows the counts around the recommendation.
func (r *Forecast) drawCurve(ctx context.Context, s *sweep, lo, hi, best int) error {
	if r.Sizing.MaxConsumers == nil {
		if s.flink {
			hi = max(lo, best, min(hi, s.base.Layout.Len()))
		}
		if best >= lo+DefaultCounts {
			lo = max(lo, min(best+DefaultCounts/2, hi)-DefaultCounts+1)
		}
		hi = min(hi, lo+DefaultCounts-1)
	}
	centre := cmp.Or(best, hi)
	if !s.sized {
		centre = lo
	} else if err := s.settle(ctx, centre); err != nil {
		return err
	}
	allowance := int64(curveWork)
	if r.Sizing.RunAll {
		allowance = MaxWork / 2
	}
	if err := s.fill(ctx, lo, hi, centre, allowance); err != nil {
		return err
	}

	// The lowest peak so far is somewhere from least to most.
	least, most := math.Inf(1), math.Inf(1)
	for pods := lo; pods <= hi; pods++ {
		x := s.at(pods)
		r.Curve = append(r.Curve, s.point(pods))
		if pods == lo || exceeds(least, x.most) {
			r.LowersPeak = append(r.LowersPeak, s.size(pods))
		} else if exceeds(most, x.least) {
			r.Undecided++
		}
		least, most = min(least, x.least), min(most, x.most)
	}
	return nil
}

func (s *sweep) point(pods int) Point {
	x := s.at(pods)
	p := Point{
		Consumers: s.size(pods), Pods: pods, Basis: Bound, PeakLoad: x.load, Fits: s.verdict(pods),
		Even: !exceeds(x.most, x.mean), PeakLoadAtMost: finite(x.most * *s.template.Capacity),
	}
	if x.ran() {
		p.Basis, p.Certainty, p.PeakLoadAtMost, p.Idle, p.DrainSeconds = Run, x.certainty, nil, new(x.idle), finite(x.drain)
	}
	if s.sized {
		p.PeakUtilisation = new(x.least)
	}
	if s.spare && p.Fits != nil && *p.Fits {
		_, most := s.lossBounds(pods)
		p.LossUtilisation = &most
	}
	return p
}

func finite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}
