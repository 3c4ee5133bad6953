package track

import (
	"cmp"
	"slices"
	"strconv"

	"planner/planner"
)

// Weigh returns a copy of the consumers with measured speeds as their weights, or nil when no speed was measured on a backlog.
//
// Replicas share their mean. A consumer that never had a backlog keeps its configured weight in proportion to those
// that had, unless it was seen to do more than that. With weights 1, 1 and 2, where the first was measured at 50/s, the second
// did 200/s with ease and the third was not seen, the weights become 50, 200 and 100.
func Weigh(consumers []planner.Consumer, speeds []ConsumerSpeed) []planner.Consumer {
	byID := make(map[string]ConsumerSpeed, len(speeds))
	for _, speed := range speeds {
		byID[speed.Consumer] = speed
	}
	weighted := slices.ContainsFunc(consumers, func(c planner.Consumer) bool { return c.Weight != nil })
	configured, full, least := make([]float64, len(consumers)), make([]float64, len(consumers)), make([]float64, len(consumers))
	measuredSpeed, measuredWeight := 0.0, 0.0
	for i, c := range consumers {
		if configured[i] = *cmp.Or(c.Weight, new(1.0)); !weighted && c.Capacity != nil {
			configured[i] = *c.Capacity
		}
		if full[i], least[i] = entrySpeed(&c, byID); full[i] > 0 {
			measuredSpeed, measuredWeight = measuredSpeed+full[i], measuredWeight+configured[i]
		}
	}
	if measuredSpeed == 0 {
		return nil
	}
	weighed := slices.Clone(consumers)
	for i := range weighed {
		speed := cmp.Or(full[i], max(least[i], configured[i]/measuredWeight*measuredSpeed))
		// Two digits are all that a measurement has, and more would make each plan differ from the last.
		speed, _ = strconv.ParseFloat(strconv.FormatFloat(min(max(speed, planner.MinWeight), planner.MaxWeight), 'g', 2, 64), 64)
		weighed[i].Weight = &speed
	}
	return weighed
}

// entrySpeed returns the mean full speed of a consumer's members, and the most that one of the others was seen to do.
func entrySpeed(c *planner.Consumer, speeds map[string]ConsumerSpeed) (full, least float64) {
	saturated := 0.0
	for i := range *cmp.Or(c.MaxReplicas, c.Replicas, new(1)) {
		id := c.ID
		if c.Replicas != nil {
			id = planner.ReplicaID(c.ID, i)
		}
		if speed := speeds[id]; speed.Saturated {
			full, saturated = full+speed.Rate, saturated+1
		} else {
			least = max(least, speed.Rate)
		}
	}
	return full / max(saturated, 1), least
}
