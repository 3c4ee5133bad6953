package render

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"planner/planner"
	"planner/planner/keys"
	"planner/planner/words"
)

// The most keys, and the most partitions or consumers, that a page lists.
const keyRows, skewRows = 20, 32

// Keys shows where keys go and, for more than a few, the skew that they cause.
func (p *Page) Keys(r *keys.KeyReport) {
	if r.Route != "" {
		p.Heading("Topic %s, route %s", r.Topic, r.Route)
	} else {
		p.Heading("Topic %s, default partitioner of %s", r.Topic, r.Partitioner)
	}
	header := []string{"KEY", ">RECORDS", ">PARTITION", "CONSUMER"}
	if r.Certainty == "" {
		header = header[:3]
	}
	var rows [][]string
	for _, place := range r.Keys[:min(len(r.Keys), keyRows)] {
		partition := "random"
		if place.Partition != nil {
			partition = strconv.Itoa(*place.Partition)
		}
		owner := cmp.Or(place.Consumer, "not certain")
		if len(place.Candidates) > 0 {
			owner = "one of " + words.List(place.Candidates, 5)
		}
		rows = append(rows, []string{Clip(place.Key, 60), words.Figure(place.Count), partition, owner}[:len(header)])
	}
	p.Table(header, rows)
	if r.Skew.Keys > keyRows {
		p.Paragraph("These are the top %d of %d keys.", keyRows, r.Skew.Keys)
	}
	if r.Skew.Keys > keyRows || r.Keys[0].Count != 1 {
		p.keySkew(&r.Skew)
	}
	p.Findings(r.Findings)
}

func (p *Page) keySkew(skew *keys.KeySkew) {
	byPartition := map[string]float64{}
	for partition, count := range skew.Load {
		if count > 0 {
			byPartition[strconv.Itoa(partition)] = count
		}
	}
	p.recordShares(">PARTITION", byPartition)
	p.Paragraph("The fullest partition has %s times the mean. Partitions with no records: %d.", words.Figure(skew.Imbalance), skew.Empty)
	if len(skew.Consumers) > 0 {
		p.recordShares("CONSUMER", skew.Consumers)
	}
}

// recordShares lists counts, the largest first.
func (p *Page) recordShares(title string, counts map[string]float64) {
	names, total := slices.Collect(maps.Keys(counts)), 0.0
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), planner.NaturalCompare(a, b)) })
	for _, name := range names {
		total += counts[name]
	}
	var rows [][]string
	for _, name := range names[:min(len(names), skewRows)] {
		count := counts[name]
		rows = append(rows, []string{name, words.Figure(count), words.Percent(count / total), Bar(count, counts[names[0]])})
	}
	if len(names) > skewRows {
		rows = append(rows, []string{strconv.Itoa(len(names)-skewRows) + " more", "", "", ""})
	}
	p.Table([]string{title, ">RECORDS", ">SHARE", ""}, rows)
}
