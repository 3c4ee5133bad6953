package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"planner/planner"
	"planner/planner/simulate"
	"planner/planner/words"
)

const sampledNote = "A figure with ~ is one way that it can go, since the owners on the way are not exact."

// sampled marks a figure that is only a sample.
func sampled(d planner.Disruption, figure string) string {
	if d.Sampled {
		return "~" + figure
	}
	return figure
}

var disruptionHeader = []string{">ROUNDS", ">HANDOVERS", ">PAUSES", ">PAUSED LOAD"}

func disruptionCells(d planner.Disruption) []string {
	return []string{
		strconv.Itoa(d.Rounds), sampled(d, strconv.Itoa(d.Handovers)), sampled(d, strconv.Itoa(d.Pauses)),
		sampled(d, words.Figure(d.PausedLoad)),
	}
}

// steps adds the group after each event, and then what all the events cost. A finding is shown where it first appears.
func (p *Page) steps(r *planner.Result) {
	if len(r.Steps) == 0 {
		return
	}
	var rows [][]string
	var total planner.Disruption
	shown := r.Findings
	for i, step := range r.Steps {
		p.Heading("Step %d: %s (%s)", i+1, step.Event, promise(step.Certainty, step.Candidates))
		p.Shares(step.Consumers, step.Summary)
		p.candidates(step.Candidates)
		p.Summary(step.Summary)
		d, colon := step.Disruption, ": "
		if d.Sampled {
			colon = ", in this sample: "
		}
		p.List([]string{"moved" + colon + counted(step.Moved), "paused" + colon + counted(step.Paused)})
		p.Findings(slices.DeleteFunc(slices.Clone(step.Findings), func(f planner.Finding) bool {
			return slices.ContainsFunc(shown, func(old planner.Finding) bool { return old.Message == f.Message })
		}))
		shown = step.Findings
		total.Add(d)
		rows = append(rows, append([]string{
			strconv.Itoa(i + 1), Clip(step.Event, 50), fmt.Sprintf("%.3f", step.Summary.Imbalance),
			sampled(d, strconv.Itoa(step.Summary.Moves)), sampled(d, words.Figure(step.Summary.MovedLoad)),
		}, disruptionCells(d)...))
	}
	p.Heading("What the events cost")
	p.Table(append([]string{">STEP", "EVENT", ">IMBALANCE", ">MOVES", ">MOVED LOAD"}, disruptionHeader...), rows)
	if total.Sampled {
		p.Paragraph(sampledNote)
	}
}

func counted(set planner.Partitions) string {
	if set.Len() == 0 {
		return "none"
	}
	return fmt.Sprintf("%d (%s)", set.Len(), Clip(set.String(), 100))
}

// Comparison adds the strategies side by side, and then the configuration of each.
func (p *Page) Comparison(c *simulate.Comparison) {
	header := []string{"STRATEGY", "CERTAINTY", ">IMBALANCE", ">BAD CASE", ">IDLE", ">MOVES"}
	var rows, configs [][]string
	var total planner.Disruption
	for _, s := range c.Strategies {
		name, moves := string(s.Strategy), strconv.Itoa(s.Summary.Moves)
		for line := range strings.Lines(s.Config) {
			configs, name = append(configs, []string{name, strings.TrimSpace(line)}), ""
		}
		if name = string(s.Strategy); s.Current {
			name += " (current)"
		}
		if s.BreaksRules {
			name += " (breaks rules)"
		}
		own := planner.Disruption{Sampled: s.Certainty != planner.Exact && s.Summary.Moves > 0}
		total.Add(own)
		row := []string{
			name, string(s.Certainty), fmt.Sprintf("%.3f", s.Summary.Imbalance), fmt.Sprintf("%.3f", s.BadCase),
			strconv.Itoa(s.Summary.Idle), sampled(own, moves),
		}
		if s.Disruption != nil {
			row = append(row, disruptionCells(*s.Disruption)...)
			total.Add(*s.Disruption)
		}
		rows = append(rows, row)
	}
	if len(rows) > 0 && len(rows[0]) > len(header) {
		header = append(header, disruptionHeader...)
	}
	p.Heading("Strategies, best first")
	p.Table(header, rows)
	p.Paragraph("The bad case is the imbalance at worst, whatever the member ids and after any event. 1 is perfect. %s", c.Note)
	if total.Sampled {
		p.Paragraph(sampledNote)
	}
	p.Table([]string{"STRATEGY", "SELECTED BY"}, configs)
	var missing []string
	for _, u := range c.Unavailable {
		missing = append(missing, fmt.Sprintf("%s is left out (%s)", u.Strategy, u.Reason))
	}
	p.List(missing)
}

// Owners adds a line for each consumer and partition that was asked about.
func (p *Page) Owners(o *simulate.Owners) {
	p.Heading("Strategy %s, certainty %s", o.Strategy, o.Certainty)
	role := "consumer"
	if o.Strategy == planner.Flink {
		role = "subtask"
	}
	var lines []string
	for _, h := range o.Consumers {
		switch {
		case h.Certain:
			lines = append(lines, fmt.Sprintf("%s %s owns %s", role, h.ID, orNothing(h.Partitions)))
		case h.Possible != nil:
			lines = append(lines, fmt.Sprintf("%s %s owns %s for sure, and may own some of %s",
				role, h.ID, orNothing(h.Partitions), h.Possible))
		default:
			lines = append(lines, fmt.Sprintf("what %s %s owns cannot be predicted; one possibility is %s",
				role, h.ID, orNothing(*h.Sample)))
		}
	}
	for _, w := range o.Partitions {
		switch {
		case w.Certain:
			lines = append(lines, fmt.Sprintf("%s belongs to %s %s", w.Partition, role, w.Owner))
		case w.Candidates != nil:
			lines = append(lines, fmt.Sprintf("%s belongs to %s %s", w.Partition, role, strings.Join(w.Candidates, " or ")))
		case w.Set != nil:
			lines = append(lines, fmt.Sprintf("the owner of %s cannot be predicted; whoever it is owns %s", w.Partition, w.Set))
		default:
			lines = append(lines, fmt.Sprintf("the owner of %s cannot be predicted", w.Partition))
		}
	}
	p.List(lines)
}

func orNothing(set planner.Partitions) string {
	if set.Len() == 0 {
		return "nothing"
	}
	return set.String()
}
