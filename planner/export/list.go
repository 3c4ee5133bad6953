package export

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"planner/planner"
)

// OwnerList is a plan's owners in the shape that assign() and Flink's setPartitions take.
type OwnerList struct {
	Group   string `json:"group"`
	Version int    `json:"version"`
	// Every consumer, the idle ones too.
	Consumers []OwnedPartitions `json:"consumers"`
}

// OwnedPartitions is one consumer's part of an [OwnerList].
type OwnedPartitions struct {
	ID         string              `json:"id"`
	Partitions []planner.Partition `json:"partitions"`
}

// List returns the owners of a plan, or only one consumer's partitions where one is named.
func List(group string, plan *planner.Plan, consumer string) (*OwnerList, error) {
	list := &OwnerList{Group: group, Version: plan.Version}
	for _, share := range plan.Consumers {
		if consumer == "" || share.ID == consumer {
			owned := slices.AppendSeq([]planner.Partition{}, share.Partitions.All())
			list.Consumers = append(list.Consumers, OwnedPartitions{share.ID, owned})
		}
	}
	if len(list.Consumers) == 0 {
		return nil, planner.Invalidf("consumer", "plan %d has no consumer %.100q", plan.Version, consumer)
	}
	return list, nil
}

// CSV returns a header and a row for each partition. An id that a spreadsheet would run as a formula gets an
// apostrophe in front. Legal topic names cannot hold one.
func (l *OwnerList) CSV() ([]byte, error) {
	rows := [][]string{{"consumer", "topic", "partition"}}
	for _, consumer := range l.Consumers {
		id := consumer.ID
		if strings.ContainsFunc(id, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) }) {
			return nil, planner.Invalidf("", "CSV has no way to escape the control character in the id %q: export JSON", id)
		}
		if strings.IndexAny(id, "=+-@\t\r\n") == 0 {
			id = "'" + id
		}
		for _, p := range consumer.Partitions {
			rows = append(rows, []string{id, p.Topic, strconv.Itoa(p.Number)})
		}
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes(), err
}
