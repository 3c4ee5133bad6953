package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"planner/planner"
	"planner/planner/adopt"
	"planner/planner/live"
	"planner/planner/words"
)

// View adds a running group: its members, and its lag by member and by partition.
func (p *Page) View(v *live.View) {
	if v.Kind == live.Absent {
		p.Paragraph("The broker has no group %s.", v.Name)
		return
	}
	p.Heading("Group %s (%s): %s, %s", v.Name, v.Kind, v.State, words.Plural(len(v.Members), "member"))
	names := map[string]string{}
	var rows [][]string
	for m, member := range v.Members {
		names[member.ID] = Clip(member.Name(), 40)
		owned := Clip(member.Partitions.String(), 100)
		if member.Target != nil && !member.Target.Equal(member.Partitions) {
			owned += " → " + Clip(cmp.Or(member.Target.String(), "nothing"), 100)
		}
		if member.Offline {
			owned += " (offline)"
		}
		rows = append(rows, []string{names[member.ID], member.Host, offsets(v.Consumers[m].Lag), age(v.Consumers[m].Seconds), owned})
	}
	if len(rows) > 0 {
		p.Table([]string{"MEMBER", "HOST", ">LAG", ">BEHIND", "PARTITIONS"}, rows)
	}
	rows = nil
	for _, lag := range v.Partitions {
		rows = append(rows, []string{
			lag.String(), offsets(lag.Commit), offsets(lag.End), offsets(lag.Lag), age(lag.Seconds), string(lag.Status), names[lag.Owner],
		})
	}
	if len(rows) > 0 {
		p.Table([]string{"PARTITION", ">COMMIT", ">END", ">LAG", ">BEHIND", "STATUS", "OWNER"}, rows)
	}
	if v.TotalLag != nil {
		p.Paragraph("Total lag %d.", *v.TotalLag)
	} else if len(rows) > 0 {
		p.Paragraph("Total lag unknown: at least %d.", v.KnownLag)
	}
	p.List(v.Notes)
	if len(v.Leftovers) > 0 {
		var left []string
		for _, leftover := range v.Leftovers {
			left = append(left, leftover.String())
		}
		p.Paragraph("Offsets are left on partitions that the group no longer reads: %s.", words.List(left, 10))
	}
}

func offsets(n *int64) string {
	if n == nil {
		return "?"
	}
	return strconv.FormatInt(*n, 10)
}

func age(seconds *float64) string {
	if seconds == nil {
		return "?"
	}
	return words.Seconds(*seconds)
}

// Imported adds what an import found, the moves that would balance the group, and what was stored.
func (p *Page) Imported(im *adopt.Imported) {
	s := im.Scenario
	if im.Advice == nil {
		p.Heading("Group %s reads %s", s.Name, words.List(s.Subscribe, 10))
		p.rates(s.Topics)
	} else {
		p.Heading("Group %s runs %s on %s", s.Name, s.Strategy, words.List(s.Subscribe, 10))
		p.Shares(im.Advice.Now.Consumers, im.Advice.Now.Summary)
		p.Paragraph("%s", im.Advice.Headline)
		p.Moves(im.Advice.Moves, mostMoves)
		if len(im.Advice.Moves) > 0 && s.Strategy != planner.Strategies(planner.Weighted) {
			p.Paragraph("To make the moves, plan with strategy weighted and let the consumers follow the plan.")
		}
		p.Findings(im.Advice.Balanced.Findings)
	}
	p.Measurement(&im.Load, s.BalanceOn)
	p.List(im.Notes)
	var stored []string
	if im.StoredGroup {
		stored = append(stored, "the group")
	}
	if len(im.StoredTopics) > 0 {
		stored = append(stored, words.Plural(len(im.StoredTopics), "topic"))
	}
	p.Paragraph("Stored %s.", cmp.Or(words.List(stored, 2), "nothing"))
}

func (p *Page) rates(topics []planner.Topic) {
	var rows [][]string
	for _, topic := range topics {
		total := 0.0
		for _, rate := range topic.Load {
			total += rate
		}
		rows = append(rows, []string{topic.Name, strconv.Itoa(topic.Partitions), words.Figure(total), words.Figure(slices.Max(topic.Load))})
	}
	p.Table([]string{"TOPIC", ">PARTITIONS", ">MESSAGES/S", ">BUSIEST PARTITION"}, rows)
}

// Measurement adds how and when load was measured.
func (p *Page) Measurement(m *planner.Measurement, unit planner.Measure) {
	how := "the mean over " + words.Seconds(m.WindowSeconds)
	if m.Method == planner.BySamples {
		how = "the mean over " + words.Seconds(m.SampleSeconds)
	} else if m.PeakAt != nil {
		how = fmt.Sprintf("the busiest %s in %s, from %s",
			words.Seconds(m.PeakSeconds), words.Seconds(m.WindowSeconds), m.PeakAt.Format(minute))
	}
	p.Paragraph("Load is in %s/s: %s, measured at %s (method: %s).", cmp.Or(unit, planner.Messages), how, m.At.Format(minute), m.Method)
	p.List(m.Notes)
}

const minute = "2006-01-02 15:04 MST"
