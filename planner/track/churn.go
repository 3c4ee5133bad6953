package track

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"planner/planner/live"
)

// Churn counts a group's rebalances.
type Churn struct {
	Total int `json:"total"`
	// Recent has the rebalances within the horizon, oldest first.
	Recent []Burst `json:"recent,omitempty"`
	// Since is when the views began, and Doubt the latest time at which a count was only a lower bound.
	Since time.Time `json:"since,omitzero"`
	Doubt time.Time `json:"doubt,omitzero"`

	// Kind, Epoch and Owners are those of the latest view that showed them.
	Kind   live.Kind `json:"kind,omitempty"`
	Epoch  int       `json:"epoch,omitempty"`
	Owners string    `json:"owners,omitempty"`
	// Pending says that a classic rebalance was seen under way, and is already counted.
	Pending bool `json:"pending,omitempty"`
}

// Burst is the rebalances that one view revealed.
type Burst struct {
	At    time.Time `json:"at"`
	Count int       `json:"count"`
}

// Rebalances is how often a group has rebalanced while it was watched.
type Rebalances struct {
	// Under KIP-848 this counts group epochs; under the classic protocol, generations.
	LastHour int `json:"last_hour"`
	// Whether last_hour is a count. Otherwise it is a lower bound: the members did not show their generation.
	Exact bool `json:"exact"`
	// When the watching began. Where that is under an hour ago, last_hour covers only the time since.
	Since time.Time `json:"since" format:"date-time"`
	// All that were ever seen.
	Total int `json:"total"`
}

// Rebalances returns the count so far, or nil when there has been no interval in which to see one.
func (m *Memory) Rebalances() *Rebalances {
	c := &m.Churn
	if c.Since.IsZero() || !m.At.After(c.Since) || c.Kind != live.Classic && c.Kind != live.Consumer {
		return nil
	}
	r := &Rebalances{Exact: m.At.Sub(c.Doubt) >= horizon, Since: c.Since, Total: c.Total}
	for _, burst := range c.Recent {
		r.LastHour += burst.Count
	}
	return r
}

func (c *Churn) observe(v *live.View) Changes {
	c.Recent = slices.DeleteFunc(c.Recent, func(b Burst) bool { return v.At.Sub(b.At) >= horizon })
	count, exact := c.count(v)
	if c.Since.IsZero() {
		c.Since = v.At
		return Changes{Exact: true}
	}
	if count > 0 {
		c.Total, c.Recent = c.Total+count, append(c.Recent, Burst{v.At, count})
	}
	if !exact {
		c.Doubt = v.At
	}
	return Changes{Rebalances: count, Exact: exact}
}

// count returns the rebalances since the last view, and moves the baseline to this one.
func (c *Churn) count(v *live.View) (count int, exact bool) {
	counted := 0
	if c.Pending {
		counted = 1
	}
	if v.Kind == live.Classic && v.Rebalancing {
		// The broker hides generation and owners now. The next stable view settles the count.
		c.Kind, c.Pending = live.Classic, true
		return 1 - counted, c.Epoch > 0
	}
	owners := ""
	if v.Kind == live.Classic || v.Kind == live.Consumer {
		owners = fingerprint(v.Members)
	}
	exact = v.Kind == c.Kind && c.Epoch > 0 && v.Epoch >= c.Epoch
	if exact {
		count = v.Epoch - c.Epoch
	}
	// Other owners under the same number mean that the group was deleted and made again, or that a hand-over has finished.
	if count == 0 && owners != c.Owners && (!exact || v.Kind == live.Classic) {
		count, exact = 1, false
	}
	c.Kind, c.Epoch, c.Owners, c.Pending = v.Kind, v.Epoch, owners, false
	return max(0, count-counted), exact
}

// fingerprint stands for who owns what. A static member's restart, which is no rebalance, leaves it unchanged.
func fingerprint(members []live.Member) string {
	if len(members) == 0 {
		return ""
	}
	lines := make([]string, len(members))
	for i := range members {
		lines[i] = fmt.Sprintf("%q %s", members[i].Name(), members[i].Partitions)
	}
	slices.Sort(lines)
	sum := sha256.Sum256(fmt.Append(nil, lines))
	return hex.EncodeToString(sum[:8])
}
