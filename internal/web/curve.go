package web

import (
	"cmp"
	"slices"

	"planner/planner"
	"planner/planner/capacity"
)

const (
	mostCounts = 16
	// The plot takes this part of the drawing's height, in percent. The labels have the rest.
	plotTop, plotBottom = 10.0, 88.0
	// highestUse is the utilisation at which columns are cut off, so that those near the limit stay readable.
	highestUse = 3
)

// curve draws a capacity forecast: the busiest consumer at each of the counts around the answer.
type curve struct {
	*capacity.Forecast
	Columns  []column
	Topics   excerpt[capacity.PartitionCount]
	Findings excerpt[planner.Finding]
	// Limit is the highest utilisation that fits, and LimitY its height. Both are 0 without a capacity.
	Limit, LimitY float64
	// CutAt is the utilisation at which the tallest columns are cut off, or 0 where none is.
	CutAt float64
}

// column is one count. Its measures are percentages of the drawing.
type column struct {
	capacity.Point
	X, Middle, Width, Y, Height float64
	// Class is answer, fits, over or open.
	Class string
}

func newCurve(forecast *capacity.Forecast) *curve {
	c := &curve{Forecast: forecast, Topics: excerptOf(forecast.Partitions, mostFindings), Findings: excerptOf(forecast.Findings, mostFindings)}
	isAnswer := func(p capacity.Point) bool {
		return forecast.Recommended.Consumers != nil && p.Consumers == *forecast.Recommended.Consumers
	}
	first := max(0, min(slices.IndexFunc(forecast.Curve, isAnswer)-mostCounts/2, len(forecast.Curve)-mostCounts))
	points := excerptOf(forecast.Curve[first:], mostCounts).Items

	peak := func(p capacity.Point) float64 { return *cmp.Or(p.PeakUtilisation, &p.PeakLoad) }
	top := 0.0
	for _, p := range points {
		top = max(top, peak(p))
	}
	height := func(value float64) float64 { return (plotBottom - plotTop) * min(1, share(value, top)) }
	if len(points) > 0 && points[0].PeakUtilisation != nil {
		if top > highestUse {
			c.CutAt = highestUse
		}
		top, c.Limit = min(max(top, 1), highestUse), 1-*forecast.Sizing.Headroom
		c.LimitY = plotBottom - height(c.Limit)
	}
	for i, p := range points {
		step, h := 100/float64(len(points)), height(peak(p))
		col := column{Point: p, Middle: (float64(i) + 0.5) * step, Width: min(0.7*step, 10), Y: plotBottom - h, Height: h}
		if col.X, col.Class = col.Middle-col.Width/2, fitClass(p.Fits); isAnswer(p) {
			col.Class = "answer"
		}
		c.Columns = append(c.Columns, col)
	}
	return c
}

func fitClass(fits *bool) string {
	switch {
	case fits == nil:
		return "open"
	case *fits:
		return "fits"
	}
	return "over"
}
