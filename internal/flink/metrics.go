package flink

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"planner/planner"
)

// claim is a subtask's offset metric for a partition. It outlives a restart, so it may be stale.
type claim struct {
	subtask int
	// partition has the topic as metrics spell it.
	partition planner.Partition
	// witnesses are the metrics whose values change only while the subtask reads the partition.
	witnesses []string
}

// offsetMetric matches the ids of KafkaSource, DynamicKafkaSource and the legacy consumer. Flink replaces
// the dots inside each part of an id.
var offsetMetric = regexp.MustCompile(
	`^(\d{1,6})\.([^.]+)\.(?:.+\.)?(?:KafkaSourceReader|KafkaConsumer)\.topic\.([\w-]+)\.partition\.(\d{1,9})\.currentOffsets?$`)

// inMetrics spells a topic as metrics do. No two topics collide, since Kafka refuses a_b beside a.b.
func inMetrics(topic string) string { return strings.ReplaceAll(topic, ".", "_") }

type metric struct {
	ID    string `json:"id"`
	Value string `json:"value"`
}

// readClaims lists a vertex's offset metrics.
func (e *Endpoint) readClaims(ctx context.Context, v *vertex) ([]claim, error) {
	var metrics []metric
	if err := e.get(ctx, v.path()+"/metrics", &metrics); err != nil {
		return nil, err
	}
	var claims []claim
	for _, m := range metrics {
		if !strings.Contains(m.ID, ".currentOffset") {
			continue
		}
		parts := offsetMetric.FindStringSubmatch(m.ID)
		if parts == nil {
			continue
		}
		subtask, _ := strconv.Atoi(parts[1])
		number, _ := strconv.Atoi(parts[4])
		c := claim{subtask, planner.Partition{Topic: parts[3], Number: number}, []string{m.ID}}
		// Flink 2 times each split, so that one of these rises even where no record arrives.
		for _, state := range []string{"Active", "Idle", "Paused"} {
			timer := fmt.Sprintf("%d.%s.split.%s.watermark.accumulated%sTimeMs", subtask, parts[2], c.partition, state)
			c.witnesses = append(c.witnesses, timer)
		}
		claims = append(claims, c)
	}
	return claims, nil
}

// maxQuery keeps a request line under Flink's limit of 4096 bytes, with room for the path and a proxy's prefix.
const maxQuery = 3500

// readValues returns the values of those metrics that exist.
func (e *Endpoint) readValues(ctx context.Context, path string, ids []string) (map[string]string, error) {
	values := map[string]string{}
	for len(ids) > 0 {
		query := url.QueryEscape(ids[0])
		for ids = ids[1:]; len(ids) > 0 && len(query)+len(url.QueryEscape(ids[0])) < maxQuery; ids = ids[1:] {
			query += "," + url.QueryEscape(ids[0])
		}
		var metrics []metric
		if err := e.get(ctx, path+"/metrics?get="+query, &metrics); err != nil {
			return nil, err
		}
		for _, m := range metrics {
			values[m.ID] = m.Value
		}
	}
	return values, nil
}

// changes remembers which values have changed since they were first seen.
type changes struct {
	first   map[string]string
	changed map[string]bool
}

func newChanges() changes { return changes{map[string]string{}, map[string]bool{}} }

// see notes a value, which is empty for a metric that does not exist. One that vanishes has not changed.
func (c changes) see(id, value string) {
	if first, seen := c.first[id]; !seen {
		c.first[id] = value
	} else if value != first && value != "" {
		c.changed[id] = true
	}
}
