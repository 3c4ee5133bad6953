package check

import (
	"fmt"
	"strings"

	"planner/planner"
	"planner/planner/predict"
)

func (l *layout) emptySubtasks() {
	empty, subtasks, partitions := l.result.Summary.Idle, len(l.Members), l.Layout.Len()
	if empty == 0 {
		return
	}
	// The legacy source marks its empty subtasks idle by itself.
	timeout := l.group.Settings[planner.SQLIdleTimeout]
	stalls := l.group.Source != planner.LegacySource && (timeout == "" || notPositive(timeout))
	fix := "choose a parallelism that leaves none empty"
	// Several topics can collide, and leave subtasks empty at a lower parallelism too.
	if partitions < subtasks && len(l.Topics) == 1 {
		fix = fmt.Sprintf("lower the source's parallelism to %d or less", partitions)
	}
	l.add(planner.Finding{
		Code: "empty-subtasks", Severity: warnIf(stalls),
		Message: fmt.Sprintf("%d of %d subtasks %s empty%s%s", empty, subtasks, pick(empty == 1, "is", "are"), l.idleNames(),
			pick(stalls, ", which holds back watermarks unless idleness is set", "")),
		Fix:     fix + pick(stalls, ", or set withIdleness on the watermark strategy", ""),
		Numbers: numbers{"empty": float64(empty), "subtasks": float64(subtasks), "partitions": float64(partitions)},
	})
}

// hashCollision names the topics whose spare partitions the hash rule puts on the fullest subtask.
func (l *layout) hashCollision() {
	if len(l.Topics) < 2 {
		return
	}
	subtasks, fullest, peak := len(l.Members), 0, 0
	for i := range l.result.Consumers {
		if held := l.result.Consumers[i].Partitions.Len(); held > peak {
			fullest, peak = i, held
		}
	}
	even := ceilDiv(l.Layout.Len(), subtasks)
	if peak <= even {
		return
	}
	var topics names
	for t, name := range l.Layout.Topics {
		// The first partition of this topic that the rule gives to the fullest subtask.
		first := (fullest - predict.FlinkStart(name, subtasks) + subtasks) % subtasks
		if first < l.partitionsOf(t)%subtasks && int(l.outcome.Owners[int(l.Layout.Starts[t])+first]) == fullest {
			topics.add(name)
		}
	}
	if topics.count < 2 {
		return
	}
	l.add(planner.Finding{
		Code: "hash-collision", Severity: warnIf(above(float64(peak), float64(even)*l.limits.Imbalance)),
		Message: fmt.Sprintf("the hashes of %s collide at parallelism %d: subtask %d gets %d partitions; an even split gives %d",
			topics, subtasks, fullest, peak, even),
		Fix:     "choose another parallelism, or start at another and restore at this one, which evens the counts",
		Numbers: numbers{"topics": float64(topics.count), "peak": float64(peak), "even": float64(even)},
	})
}

// notPositive reports whether an interval such as "-1", "0" or "0 s" switches its feature off.
func notPositive(interval planner.Setting) bool {
	digits := strings.TrimRight(strings.TrimSpace(string(interval)), " abcdefghijklmnopqrstuvwxyz")
	return strings.HasPrefix(digits, "-") || digits != "" && strings.Trim(digits, "0") == ""
}

// Discovery names the property that rules a Flink source's partition discovery, and reports whether it is set to off.
func Discovery(g *planner.Group) (name string, off bool) {
	name = pick(g.Source == planner.LegacySource, planner.LegacyDiscovery, planner.Discovery)
	if _, sql := g.Settings[planner.SQLDiscovery]; sql {
		name = planner.SQLDiscovery
	}
	return name, notPositive(g.Settings[name])
}

func (r *report) discovery() {
	settings, legacy := r.group.Settings, r.group.Source == planner.LegacySource
	name, off := Discovery(r.group)
	_, set := settings[name]
	f := planner.Finding{Code: "discovery-off", Severity: planner.Info, Subject: name, Fix: "set " + name + " to 300000 (5 minutes)"}
	switch {
	case off:
		f.Severity, f.Message = planner.Warning, "partition discovery is switched off"
	case set:
		return
	case legacy:
		f.Severity, f.Message = warnIf(len(settings) > 0), "FlinkKafkaConsumer discovers no partitions unless "+name+" is set"
	case len(settings) > 0:
		f.Message = "before connector 4.0, KafkaSource discovers no partitions unless " + name + " is set"
	default:
		return
	}
	f.Message += ": new partitions go unread until the job restarts"
	r.add(f)
}
