package predict

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"planner/planner"
	"planner/planner/words"
)

// FlinkStart returns the subtask to which Flink's hash rule gives partition 0 of a topic.
// Partition n goes to (start + n) mod parallelism.
func FlinkStart(topic string, parallelism int) int {
	return int(extendHash(0, topic)*31&math.MaxInt32) % parallelism
}

// extendHash continues Java's String.hashCode over more text, which must be ASCII.
func extendHash[T string | []byte](hash int32, text T) int32 {
	for i := range len(text) {
		hash = hash*31 + int32(text[i])
	}
	return hash
}

// FlinkRestore predicts a job whose previous owners ran at parallelism old. With 0, previous must show it.
func FlinkRestore(m *planner.Model, old int) planner.Outcome {
	// The legacy consumer gives every subtask all the offsets, and each applies the hash rule again.
	if m.Scenario.Previous == nil || m.Scenario.Source == planner.LegacySource {
		return flinkClean(m)
	}
	state := readFlinkState(m)
	least, most := old, old
	if old == 0 {
		least, most = state.parallelism()
	}
	var o planner.Outcome
	switch now := len(m.Members); {
	case now < least || now > most:
		o = state.rescale()
	case least == most:
		o = state.keep()
	default:
		o = state.keepOrRescale()
	}
	o.Findings = append(o.Findings, state.findings()...)
	return o
}

// flinkClean applies the hash rule to every partition. A restore starts from it too, since the rule places
// the partitions that the state lacks.
func flinkClean(m *planner.Model) planner.Outcome {
	owners, parallelism := make([]int32, m.Layout.Len()), len(m.Members)
	for t, topic := range m.Layout.Topics {
		lo, hi := m.Layout.Span(t)
		subtask, p := FlinkStart(topic, parallelism), lo
		for ; p < min(hi, lo+parallelism); p++ {
			owners[p] = int32(subtask)
			if subtask++; subtask == parallelism {
				subtask = 0
			}
		}
		// The rest repeats that round.
		for p < hi {
			p += copy(owners[p:hi], owners[lo:p])
		}
	}
	return planner.Outcome{Owners: owners, Certainty: planner.Exact, Eager: true}
}

// FlinkCounts returns the fewest and the most partitions that a subtask gets on a start without state.
func FlinkCounts(l *planner.Layout, parallelism int) (fewest, most int) {
	// Each topic's spare partitions go to a run of subtasks. steps[i] is how many more subtask i has than the one before.
	steps := make([]int32, parallelism)
	for t, topic := range l.Topics {
		lo, hi := l.Span(t)
		start := FlinkStart(topic, parallelism)
		end := start + hi - lo
		steps[0] += int32(end / parallelism)
		steps[start]++
		steps[end%parallelism]--
	}
	for i := 1; i < parallelism; i++ {
		steps[i] += steps[i-1]
	}
	return int(slices.Min(steps)), int(slices.Max(steps))
}

// flinkState is what the readers of a KafkaSource hold in a snapshot.
type flinkState struct {
	m *planner.Model
	// subtasks ascends by index.
	subtasks []flinkSubtask
	// strangers are the ids in previous that name no subtask.
	strangers []string
	// dropped are the topics in the state that the job no longer subscribes to.
	dropped []string
}

type flinkSubtask struct {
	index  int
	splits []flinkSplit
}

// flinkSplit is one partition in a reader's state.
type flinkSplit struct {
	// index is the partition's index in the model, or -1 where the model lacks it.
	index int32
	// hash is that of the split's id, topic-number.
	hash int32
	// restored says that the hash rule, at the model's parallelism, cannot have placed it.
	restored bool
}

func readFlinkState(m *planner.Model) *flinkState {
	previous, state := m.Scenario.Previous, &flinkState{m: m}
	all := make([]flinkSubtask, len(previous.Consumers))
	for c, id := range previous.Consumers {
		index, err := strconv.ParseUint(id, 10, 31)
		all[c].index = int(index)
		if err != nil || len(id) > 1 && id[0] == '0' {
			all[c].index, state.strangers = -1, append(state.strangers, id)
		}
	}
	for t := range previous.Layout.Topics {
		state.addTopic(t, all)
	}
	state.subtasks = slices.DeleteFunc(all, func(s flinkSubtask) bool { return s.index < 0 })
	return state
}

// addTopic adds the splits of topic t of previous to their holders.
func (s *flinkState) addTopic(t int, holders []flinkSubtask) {
	previous, parallelism := s.m.Scenario.Previous, len(s.m.Members)
	topic := previous.Layout.Topics[t]
	first, end := 0, 0
	if at, ok := s.m.Layout.Find(topic); ok {
		first, end = s.m.Layout.Span(at)
	}
	prefix, start := extendHash(extendHash(0, topic), "-"), FlinkStart(topic, parallelism)
	lo, hi := previous.Layout.Span(t)
	held, restored := false, false
	var digits [8]byte
	// Downward, because a partition is at least as old as those with higher numbers.
	for n := hi - lo - 1; n >= 0; n-- {
		c := previous.Owners[lo+n]
		if c == planner.NoOwner || holders[c].index < 0 {
			continue
		}
		held, restored = true, restored || holders[c].index != (start+n)%parallelism
		split := flinkSplit{-1, extendHash(prefix, strconv.AppendInt(digits[:0], int64(n), 10)), restored}
		if first+n < end {
			split.index = int32(first + n)
		}
		holders[c].splits = append(holders[c].splits, split)
	}
	if held && first == end {
		s.dropped = append(s.dropped, topic)
	}
}

// parallelism returns the range in which the snapshot's parallelism lies. A list of subtasks may leave out
// the empty ones, and then its highest index is only a lower bound.
func (s *flinkState) parallelism() (least, most int) {
	if len(s.subtasks) == 0 {
		return 0, 0
	}
	least, now := s.subtasks[len(s.subtasks)-1].index+1, len(s.m.Members)
	listsEmpty := slices.ContainsFunc(s.subtasks, func(subtask flinkSubtask) bool { return len(subtask.splits) == 0 })
	switch {
	case len(s.subtasks) == least && (listsEmpty || least == now):
		return least, least
	case least < now && !s.allowsEmptySubtask():
		return least, least
	}
	return least, math.MaxInt
}

// allowsEmptySubtask reports whether a job at the model's parallelism can hold this state and have an empty
// subtask. A rescale leaves one empty only if it gives no subtask two splits.
func (s *flinkState) allowsEmptySubtask() bool {
	for _, subtask := range s.subtasks {
		restored := 0
		for _, split := range subtask.splits {
			if split.restored {
				restored++
			}
		}
		if restored > 1 {
			return false
		}
	}
	return true
}

// keep is a restore at the same parallelism: every subtask takes back what it held.
func (s *flinkState) keep() planner.Outcome {
	o := flinkClean(s.m)
	for _, subtask := range s.subtasks {
		for _, split := range subtask.splits {
			if split.index >= 0 {
				o.Owners[split.index] = int32(subtask.index)
			}
		}
	}
	return o
}

func (s *flinkState) findings() []planner.Finding {
	var findings []planner.Finding
	if len(s.strangers) > 0 {
		findings = append(findings, planner.Finding{
			Code: "flink-previous-not-subtasks", Severity: planner.Info,
			Message: fmt.Sprintf("previous names consumers that are no subtasks (%s), so their partitions start without state",
				words.List(s.strangers, 5)),
			Fix: `to describe a restore, name the old owners "0", "1" and so on`,
		})
	}
	if len(s.dropped) > 0 {
		dropped := FlinkDropped(s.dropped)
		dropped.Message += "; that load is not in this result"
		findings = append(findings, dropped)
	}
	return findings
}

// FlinkDropped is the finding that a KafkaSource still reads these topics, which have left its subscription.
func FlinkDropped(topics []string) planner.Finding {
	return planner.Finding{
		Code: "flink-dropped-topic", Severity: planner.Warning,
		Message: fmt.Sprintf("the job no longer subscribes to %s, but goes on reading what its restored state holds",
			words.List(topics, 5)),
		Fix:     "give the source a new uid, allow non-restored state, and start from the committed offsets",
		Numbers: map[string]float64{"topics": float64(len(topics))},
	}
}
