// Package track derives from successive views of a group what no single view shows: whether lag is falling, how long
// a commit has stood still, each partition's traffic, each consumer's speed, and how often the group rebalances.
//
// All of it is in one [Memory], which the caller stores between views. The only clock is that of the views.
package track

import (
	"math"
	"time"

	"planner/planner"
	"planner/planner/live"
)

const (
	// horizon is how far back rebalances are kept, and the longest gap across which two views are compared.
	horizon = time.Hour
	// smoothing is the time in which an observation's part in a rate or a speed falls to 1/e.
	smoothing = 10 * time.Minute
)

// Memory is what is kept of a group's earlier views. The zero value has seen none.
type Memory struct {
	// At is the time of the latest view.
	At time.Time `json:"at"`
	// Topics has each topic's partitions, by number.
	Topics map[string][]Progress `json:"topics"`
	// Members is keyed by [live.Member.Name].
	Members map[string]*Presence `json:"members"`
	// Speeds is keyed by consumer id, and outlasts a restart.
	Speeds map[string]*Speed `json:"speeds"`
	Churn  Churn             `json:"churn"`
	// Unjoined is when a commit last moved between two views that had no members.
	Unjoined time.Time `json:"unjoined,omitzero"`
	// Searched is when the watcher last looked for a better plan.
	Searched time.Time `json:"searched,omitzero"`
}

// Changes is what happened to a group between two views.
type Changes struct {
	// Joined and Left hold instance ids or member ids, in order.
	Joined, Left []string
	Rebalances   int
	// Exact says that Rebalances is a count, and not a lower bound.
	Exact bool
}

// Observe takes in the next view. The group is the stored config, and consumers gives the consumer id of each member id
// that has one. A view that is no later than the last changes nothing.
func (m *Memory) Observe(v *live.View, g *planner.Group, consumers map[string]string) Changes {
	if !v.At.After(m.At) {
		return Changes{Exact: true}
	}
	if v.At.Sub(m.At) > horizon {
		m.Topics, m.Members, m.Churn = nil, nil, Churn{Total: m.Churn.Total}
	}
	m.observeUnjoined(v)
	changes := m.Churn.observe(v)
	m.observePartitions(v, g.Thresholds.Limits().SustainedLag)
	changes.Joined, changes.Left = m.observeMembers(v)
	m.observeSpeeds(v, g, consumers)
	m.At = v.At
	return changes
}

// Average is a smoothed amount for each second. It keeps both sums, so that the error of one interval, whose last
// commit came early, cancels against that of the next.
type Average struct {
	Amount  float64 `json:"amount"`
	Seconds float64 `json:"seconds"`
}

func (a *Average) add(amount float64, interval time.Duration) {
	kept := math.Exp(-interval.Seconds() / smoothing.Seconds())
	a.Amount, a.Seconds = float64(a.Amount*kept)+amount, float64(a.Seconds*kept)+interval.Seconds()
}

// Rate is the amount for each second, or 0 before any observation.
func (a Average) Rate() float64 {
	if a.Seconds == 0 {
		return 0
	}
	return a.Amount / a.Seconds
}
