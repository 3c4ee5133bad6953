package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"planner/planner"
	"planner/planner/capacity"
	"planner/planner/words"
)

// curveRows is the most points of a curve that a page shows.
const curveRows = 24

// Capacity adds the answer to a capacity request.
func (p *Page) Capacity(r *capacity.Forecast) {
	if len(r.Curve) > 0 {
		p.Heading("%s%s.", strings.ToUpper(r.Recommended.Reason[:1]), r.Recommended.Reason[1:])
		p.List(capacityFacts(r))
		p.curve(r)
	}
	if r.Flink != nil {
		var rows [][]string
		for _, even := range r.Flink.Even[:min(len(r.Flink.Even), 2*curveRows)] {
			each := fmt.Sprint(even.MaxPartitions)
			if even.MinPartitions < even.MaxPartitions {
				each = fmt.Sprintf("%d-%d", even.MinPartitions, even.MaxPartitions)
			}
			rows = append(rows, []string{fmt.Sprint(even.Parallelism), each, fmt.Sprint(even.Slots), fmt.Sprint(even.TaskManagers)})
		}
		p.Paragraph("%s spread the partitions evenly%s:", words.Plural(len(r.Flink.Even), "parallelism"), firstOf(len(rows), len(r.Flink.Even)))
		p.Table([]string{">PARALLELISM", ">PARTITIONS EACH", ">SLOTS", ">TASKMANAGERS"}, rows)
	}
	for _, count := range r.Partitions {
		p.partitionCount(count)
	}
	p.Findings(r.Findings)
}

func firstOf(shown, all int) string {
	if shown == all {
		return ""
	}
	return fmt.Sprintf(" (the first %d)", shown)
}

func capacityFacts(r *capacity.Forecast) []string {
	z := r.Sizing
	traffic := "Total: " + loadIn(r.TotalLoad, r.Unit)
	if *z.Growth != 1 {
		traffic += fmt.Sprintf(", after growth by a factor of %g", *z.Growth)
	}
	if z.ConsumerCapacity != nil {
		traffic += fmt.Sprintf(". One consumer handles %s, and keeps %s free", loadIn(*z.ConsumerCapacity, r.Unit), words.Percent(*z.Headroom))
	}
	facts := []string{traffic + "."}
	if loss := r.Recommended.LossUtilisation; loss != nil {
		facts = append(facts, fmt.Sprintf("After the worst loss, the busiest consumer is at %s.", words.Percent(*loss)))
	}
	if seconds := r.Recommended.DrainSeconds; seconds != nil {
		facts = append(facts, fmt.Sprintf("A backlog of %s %s drains in %s.", words.Figure(*z.Backlog), r.Unit, words.Seconds(*seconds)))
	}
	if r.Flink != nil && r.Flink.Recommended != nil {
		job := r.Flink.Recommended
		facts = append(facts, fmt.Sprintf("It takes %s on %s.", words.Plural(job.Slots, "slot"), words.Plural(job.TaskManagers, "TaskManager")))
	}
	if r.Weighted != nil {
		facts = append(facts, savingFact(r.Weighted))
	}
	lowers := "Counts that lower the peak: " + words.List(r.LowersPeak, 20)
	if r.Undecided > 0 {
		lowers += fmt.Sprintf(". For %s, the bounds do not settle that", words.Plural(r.Undecided, "other"))
	}
	return append(facts, lowers+".")
}

func savingFact(w *capacity.Saving) string {
	switch {
	case w.Consumers == nil:
		return "No count fits under weighted."
	case w.Saves == nil || *w.Saves < 0:
		return fmt.Sprintf("Weighted fits with %d.", *w.Consumers)
	case *w.Saves == 0 && w.AtLeast == 0:
		return "Weighted needs as many."
	}
	return fmt.Sprintf("Weighted fits with %d, which saves %d.", *w.Consumers, *w.Saves)
}

// curve adds the points nearest to the recommendation, and the current one.
func (p *Page) curve(r *capacity.Forecast) {
	centre := slices.IndexFunc(r.Curve, func(x capacity.Point) bool { return x.Consumers == *cmp.Or(r.Recommended.Consumers, new(0)) })
	from := max(0, min(centre-curveRows/2, len(r.Curve)-curveRows))
	points := slices.Clone(r.Curve[from:min(len(r.Curve), from+curveRows)])
	if now := r.Current; now != nil && !slices.ContainsFunc(points, func(x capacity.Point) bool { return x.Consumers == now.Consumers }) {
		points = append(points, *now)
		slices.SortFunc(points, func(a, b capacity.Point) int { return a.Consumers - b.Consumers })
	}
	header := []string{">CONSUMERS", ">PODS", ">PEAK LOAD", ">USED", "", ">IDLE", ">DRAIN", "FITS", ""}
	if r.Flink != nil {
		header[0] = ">PARALLELISM"
	}
	var rows [][]string
	for _, x := range points {
		rows = append(rows, curveRow(r, x))
	}
	for column := len(header) - 1; column > 0; column-- {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[column] != "" }) {
			header = slices.Delete(header, column, column+1)
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
	}
	p.Table(header, rows)

	var notes []string
	if len(r.Curve) > curveRows {
		notes = append(notes, fmt.Sprintf("JSON has all %d counts.", len(r.Curve)))
	}
	if slices.ContainsFunc(points, func(x capacity.Point) bool { return x.Basis == capacity.Bound }) {
		notes = append(notes, "A count marked bound was not run: its figures are proved limits. --run-all runs it.")
	}
	if slices.ContainsFunc(points, func(x capacity.Point) bool { return x.Certainty == planner.Counts || x.Certainty == planner.Estimate }) {
		notes = append(notes, "The owners are not certain, so the peaks are the bad case.")
	}
	if len(notes) > 0 {
		p.Paragraph("%s", strings.Join(notes, " "))
	}
}

func curveRow(r *capacity.Forecast, x capacity.Point) []string {
	var pods, used, bar, idle, drain, fits, least string
	if x.Pods != x.Consumers {
		pods = fmt.Sprint(x.Pods)
	}
	if x.Basis == capacity.Bound && (x.PeakLoadAtMost == nil || words.Figure(*x.PeakLoadAtMost) != words.Figure(x.PeakLoad)) {
		least = "≥ "
	}
	if x.PeakUtilisation != nil {
		used, bar, fits = least+words.Percent(*x.PeakUtilisation), Bar(*x.PeakUtilisation, 2), "?"
	}
	if x.Fits != nil {
		if fits = "no"; *x.Fits {
			fits = "yes"
		} else if r.Sizing.SurviveLoss && r.Flink == nil && *x.PeakUtilisation <= 1-*r.Sizing.Headroom {
			fits = "not after a loss"
		}
	}
	if x.Idle != nil && *x.Idle > 0 {
		idle = fmt.Sprint(*x.Idle)
	}
	if x.DrainSeconds != nil {
		drain = words.Seconds(*x.DrainSeconds)
	} else if r.Sizing.Backlog != nil && x.Basis == capacity.Run {
		drain = "never"
	}
	var marks []string
	for _, mark := range []struct {
		text string
		when bool
	}{
		{"recommended", x.Consumers == *cmp.Or(r.Recommended.Consumers, new(0))},
		{"now", r.Current != nil && x.Consumers == r.Current.Consumers},
		{"even", x.Even && x.Consumers > 1},
		{"bound", x.Basis == capacity.Bound},
	} {
		if mark.when {
			marks = append(marks, mark.text)
		}
	}
	return []string{fmt.Sprint(x.Consumers), pods, least + words.Figure(x.PeakLoad), used, bar, idle, drain, fits, strings.Join(marks, ", ")}
}

func (p *Page) partitionCount(count capacity.PartitionCount) {
	now := ""
	if count.Current > 0 {
		now = fmt.Sprintf(", and has %d", count.Current)
	}
	p.Heading("%s needs %s%s.", count.Topic, words.Plural(count.Recommended, "partition"), now)
	var lines []string
	for _, term := range count.Terms {
		lines = append(lines, fmt.Sprintf("%d for %s: %s.", term.Partitions, term.Name, term.Reason))
	}
	if count.Even > 0 {
		lines = append(lines, fmt.Sprintf("The next count that the consumers divide evenly is %d.", count.Even))
	}
	if count.KeysMoved > 0 {
		lines = append(lines, fmt.Sprintf("Growing to %d moves %s of the keys to another partition, which breaks their order.",
			count.Recommended, words.Percent(count.KeysMoved)))
	}
	p.List(lines)
}
