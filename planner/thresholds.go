package planner

// Thresholds are a group's own limits for the checks. One that is left out takes its default.
type Thresholds struct {
	// How many more partitions than consumers a group should have, as a share. The default is 0.2.
	SparePartitions *float64 `json:"spare_partitions,omitempty" yaml:"spare_partitions"`
	// The share of its topic's traffic above which a partition can be hot. The default is 0.3.
	HotShare *float64 `json:"hot_share,omitempty" yaml:"hot_share"`
	// The multiple of an even share that counts as well over it. The default is 1.5.
	Skew *float64 `json:"skew,omitempty"`
	// The multiple of the best possible peak at which a layout is uneven. The default is 1.2.
	Imbalance *float64 `json:"imbalance,omitempty"`
	// The highest load as a share of a consumer's capacity. The default is 1.
	Utilisation *float64 `json:"utilisation,omitempty"`

	// The shortest usual session timeout. The default is 30000.
	MinSessionMS *float64 `json:"min_session_ms,omitempty" yaml:"min_session_ms"`
	// The longest usual session timeout. The default is 45000.
	MaxSessionMS *float64 `json:"max_session_ms,omitempty" yaml:"max_session_ms"`
	// The time that one record takes. The default follows from the lowest capacity.
	RecordMS *float64 `json:"record_ms,omitempty" yaml:"record_ms"`
	// How many full batches must fit in max.poll.interval.ms. The default is 1.5.
	PollMargin *float64 `json:"poll_margin,omitempty" yaml:"poll_margin"`

	// The share of the expected members that must be running. The default is 0.9.
	Members *float64 `json:"members,omitempty"`
	// The highest lag of one partition, in messages. The default is 10000.
	Lag *float64 `json:"lag,omitempty"`
	// The highest lag that one partition may keep for sustained_seconds. The default is 5000.
	SustainedLag *float64 `json:"sustained_lag,omitempty" yaml:"sustained_lag"`
	// The default is 300.
	SustainedSeconds *float64 `json:"sustained_seconds,omitempty" yaml:"sustained_seconds"`
	// How many times the others' mean lag one consumer may have. The default is 5.
	UnevenLag *float64 `json:"uneven_lag,omitempty" yaml:"uneven_lag"`
	// How long a commit may stand still while messages wait. The default is 300.
	StallSeconds *float64 `json:"stall_seconds,omitempty" yaml:"stall_seconds"`
	// The default is 3.
	RebalancesPerHour *float64 `json:"rebalances_per_hour,omitempty" yaml:"rebalances_per_hour"`
	// How far a route's share of the traffic may be from that of its weight. The default is 0.1: ten points.
	RouteShare *float64 `json:"route_share,omitempty" yaml:"route_share"`
}

// Limits are [Thresholds] with the defaults filled in. RecordMS is 0 where it is not known.
type Limits struct {
	SparePartitions, HotShare, Skew, Imbalance, Utilisation float64
	MinSessionMS, MaxSessionMS, RecordMS, PollMargin        float64
	Members, Lag, SustainedLag, SustainedSeconds            float64
	UnevenLag, StallSeconds, RebalancesPerHour, RouteShare  float64
}

// Limits fills in the defaults. The receiver may be nil.
func (t *Thresholds) Limits() Limits { return t.resolve(nil) }

func (t *Thresholds) validate(bad *Invalid) {
	if t == nil {
		return
	}
	if l := t.resolve(bad); l.MinSessionMS > l.MaxSessionMS {
		bad.Add("thresholds.min_session_ms", "must not be above max_session_ms (%g)", l.MaxSessionMS)
	}
}

// resolve holds each threshold's name, default and range. With bad, it reports the values out of range.
func (t *Thresholds) resolve(bad *Invalid) Limits {
	if t == nil {
		t = &Thresholds{}
	}
	const large = 1e15
	get := func(name string, value *float64, fallback, least, most float64) float64 {
		if bad != nil && value != nil && !(*value >= least && *value <= most) {
			bad.Add("thresholds."+name, "must be from %g to %g, not %g", least, most, *value)
		}
		return valueOr(value, fallback)
	}
	return Limits{
		SparePartitions:   get("spare_partitions", t.SparePartitions, 0.2, 0, MaxPartitions),
		HotShare:          get("hot_share", t.HotShare, 0.3, 0, 1),
		Skew:              get("skew", t.Skew, 1.5, 1, large),
		Imbalance:         get("imbalance", t.Imbalance, 1.2, 1, large),
		Utilisation:       get("utilisation", t.Utilisation, 1, 0, large),
		MinSessionMS:      get("min_session_ms", t.MinSessionMS, 30_000, 0, large),
		MaxSessionMS:      get("max_session_ms", t.MaxSessionMS, 45_000, 0, large),
		RecordMS:          get("record_ms", t.RecordMS, 0, 0, large),
		PollMargin:        get("poll_margin", t.PollMargin, 1.5, 1, large),
		Members:           get("members", t.Members, 0.9, 0, 1),
		Lag:               get("lag", t.Lag, 10_000, 0, large),
		SustainedLag:      get("sustained_lag", t.SustainedLag, 5_000, 0, large),
		SustainedSeconds:  get("sustained_seconds", t.SustainedSeconds, 300, 0, large),
		UnevenLag:         get("uneven_lag", t.UnevenLag, 5, 1, large),
		StallSeconds:      get("stall_seconds", t.StallSeconds, 300, 0, large),
		RebalancesPerHour: get("rebalances_per_hour", t.RebalancesPerHour, 3, 0, large),
		RouteShare:        get("route_share", t.RouteShare, 0.1, 0, 1),
	}
}
