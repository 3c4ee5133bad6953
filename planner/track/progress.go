package track

import (
	"time"

	"planner/planner"
	"planner/planner/live"
)

// Trend says where a partition's lag is heading.
type Trend int

// The trends.
const (
	Undecided Trend = iota
	Falling
	// KeepingUp is lag that is only the work done since the last commit.
	KeepingUp
	NotFalling
)

// Patience is how long a commit must stand still before its lag counts as not falling. Kafka's clients commit every 5 s.
const Patience = 6 * time.Second

// Progress is what is kept of one partition.
type Progress struct {
	// Known says that the latest view had a commit and a lag.
	Known  bool  `json:"known,omitempty"`
	Commit int64 `json:"commit,omitempty"`
	// Moved is when the commit was first seen at its value, and Trough the lag then.
	Moved  time.Time `json:"moved,omitzero"`
	Trough int64     `json:"trough,omitempty"`
	// Pace is the seconds between the last two moves of the commit, or 0 before the first.
	Pace float64 `json:"pace,omitempty"`
	// Fell says that the last move left less lag than the one before.
	Fell bool `json:"fell,omitempty"`
	// KeptUp says that it left no more than arrives between two commits.
	KeptUp bool `json:"kept_up,omitempty"`
	// Waiting is since when records have waited behind a commit that has not moved.
	Waiting time.Time `json:"waiting,omitzero"`
	// High is since when the lag has been above the group's sustained_lag.
	High time.Time `json:"high,omitzero"`

	// End is the latest high watermark, where it could be read.
	End      *int64  `json:"end,omitempty"`
	Produced Average `json:"produced,omitzero"`

	// Window has the offsets at the start of its owner's speed measurement.
	Window *Offsets `json:"window,omitempty"`
}

// Partition returns what is kept of a partition, or nil.
func (m *Memory) Partition(p planner.Partition) *Progress {
	if partitions := m.Topics[p.Topic]; p.Number < len(partitions) {
		return &partitions[p.Number]
	}
	return nil
}

func (m *Memory) observePartitions(v *live.View, high float64) {
	topics := make(map[string][]Progress, len(m.Topics))
	for i := range v.Partitions {
		lag := &v.Partitions[i]
		var p Progress
		if old := m.Partition(lag.Partition); old != nil {
			p = *old
		}
		if lag.End != nil && p.End != nil && *lag.End >= *p.End {
			p.Produced.add(float64(*lag.End-*p.End), v.At.Sub(m.At))
		}
		p.End = lag.End
		p.observe(lag, m.At, v.At, high)
		topics[lag.Topic] = append(topics[lag.Topic], p)
	}
	m.Topics = topics
}

// observe compares lags only at the moments when the commit moves: between commits lag always rises.
func (p *Progress) observe(lag *live.PartitionLag, before, now time.Time, high float64) {
	if lag.Lag == nil || lag.Commit == nil {
		*p = Progress{End: p.End, Produced: p.Produced}
		return
	}
	if !p.Known || *lag.Commit != p.Commit {
		if p.Known {
			p.Pace, p.Fell = now.Sub(p.Moved).Seconds(), *lag.Lag < p.Trough
			p.KeptUp = p.keptUp(*lag.Commit-p.Commit, *lag.Lag, p.Moved.Before(before))
		}
		p.Known, p.Commit, p.Moved, p.Trough, p.Waiting = true, *lag.Commit, now, *lag.Lag, time.Time{}
	}
	// A transaction's marker takes an offset that no commit need pass, so one offset is no backlog.
	p.Waiting = since(p.Waiting, *lag.Lag > 1, now)
	p.High = since(p.High, float64(*lag.Lag) > high, now)
}

// keptUp reports whether the lag after a step of the commit is within one commit's worth of traffic. A commit that was seen
// to rest has shown its interval. One that moves in every view may have moved many times, and is held to Kafka's default.
// At 4,000 messages/s, a consumer that is never behind shows any lag up to 20,000.
func (p *Progress) keptUp(step, lag int64, rested bool) bool {
	arrived := float64(step + lag - p.Trough)
	return lag <= step && (rested || float64(lag) <= arrived/p.Pace*Patience.Seconds())
}

// since returns when a condition began to hold, or the zero time if it does not.
func since(began time.Time, holds bool, now time.Time) time.Time {
	switch {
	case !holds:
		return time.Time{}
	case began.IsZero():
		return now
	}
	return began
}

// Trend says where the lag is heading. Good news stands until a commit is overdue at the consumer's own pace.
func (p *Progress) Trend(now time.Time) Trend {
	still := now.Sub(p.Moved)
	switch {
	case !p.Known || p.Pace == 0 && still < Patience:
		return Undecided
	case still.Seconds() >= max(2*p.Pace, Patience.Seconds()):
	case p.KeptUp:
		return KeepingUp
	case p.Fell:
		return Falling
	}
	return NotFalling
}

// Rates returns the smoothed messages/s of each of a topic's partitions, or nil unless all are known.
func (m *Memory) Rates(topic string) []float64 {
	var rates []float64
	for _, p := range m.Topics[topic] {
		if p.Produced.Seconds < Patience.Seconds() {
			return nil
		}
		rates = append(rates, p.Produced.Rate())
	}
	return rates
}

// Produced returns about how many messages the rates of a topic rest on.
func (m *Memory) Produced(topic string) (messages float64) {
	for _, p := range m.Topics[topic] {
		messages += p.Produced.Amount
	}
	return messages
}
