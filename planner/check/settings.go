package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"planner/planner"
	"planner/planner/words"
)

// Settings returns the findings about a group's settings alone, worst first. The group needs no topics or consumers,
// so a .properties file is enough.
func Settings(g *planner.Group) []planner.Finding {
	r, s := newReport(g), g.Settings
	var strategy planner.Strategy
	if list := g.Strategy.List(); len(list) > 0 {
		strategy = list[0]
	}
	if g.Parallelism != nil || cmp.Or(s[planner.Discovery], s[planner.LegacyDiscovery], s[planner.SQLDiscovery]) != "" {
		strategy = planner.Flink
	}
	r.settings(strategy, 0)
	if strategy == "" && len(s) > 0 && !r.serverSide(strategy) && !s[planner.GroupProtocol].Unresolved() {
		if offered := planner.Strategies(cmp.Or(s[planner.AssignmentStrategy], "range")).List(); slices.ContainsFunc(offered, isEager) {
			r.eager(offered[0])
		}
	}
	return Sorted(r.findings)
}

func (r *report) settings(strategy planner.Strategy, members int) {
	switch strategy {
	case planner.Flink:
		r.discovery()
		return
	case planner.Modulo: // assign() joins no group, so no timer applies.
	default:
		r.pollInterval()
		if len(r.group.Settings) > 0 {
			r.membership(r.serverSide(strategy), members)
			r.contradicted(strategy)
		}
	}
	if len(r.group.Settings) > 0 {
		r.autoCommit()
		r.unresolved()
	}
}

// serverSide reports whether the group runs the KIP-848 protocol.
func (r *report) serverSide(strategy planner.Strategy) bool {
	return r.group.Settings[planner.GroupProtocol].Is("consumer") || strategy.OnBroker()
}

func (r *report) membership(serverSide bool, members int) {
	s := r.group.Settings
	if serverSide {
		r.rejected("consumer", planner.HeartbeatInterval, planner.AssignmentStrategy, planner.SessionTimeout)
	} else if !s[planner.GroupProtocol].Unresolved() {
		r.rejected("classic", planner.RemoteAssignor)
		r.timers()
	}
	if id := s[planner.InstanceID]; id != "" && !id.Unresolved() && members > 1 {
		r.add(planner.Finding{
			Code: "duplicate-instance-id", Severity: planner.Error, Subject: planner.InstanceID,
			Message: fmt.Sprintf("all %d consumers have the instance id %q, so each one that starts fences the one before", members, id),
			Fix:     "give each consumer its own, such as ${HOSTNAME} in a StatefulSet",
			Numbers: numbers{"consumers": float64(members)},
		})
	}
}

// contradicted finds settings under which a stock client-side strategy would not run.
func (r *report) contradicted(strategy planner.Strategy) {
	s, name := r.group.Settings, planner.GroupProtocol
	if !isEager(strategy) && strategy != planner.CooperativeSticky {
		return
	}
	if !s[name].Is("consumer") {
		name = planner.AssignmentStrategy
		offered := planner.Strategies(s[name]).List()
		if len(offered) == 0 || s[name].Unresolved() || slices.Contains(offered, strategy) {
			return
		}
	}
	r.add(planner.Finding{
		Code: "strategy-contradicted", Severity: planner.Warning, Subject: name,
		Message: fmt.Sprintf("the strategy is %s, which consumers with %s=%.200s do not run", strategy, name, s[name]),
		Fix:     "make the strategy and the settings agree",
	})
}

func (r *report) rejected(protocol string, properties ...string) {
	for _, name := range properties {
		if _, set := r.group.Settings[name]; !set {
			continue
		}
		instead := map[string]string{
			planner.AssignmentStrategy: "choose the assignor with " + planner.RemoteAssignor,
			planner.RemoteAssignor:     "or set group.protocol=consumer",
		}[name]
		r.add(planner.Finding{
			Code: "rejected-setting", Severity: planner.Error, Subject: name,
			Message: fmt.Sprintf("group.protocol=%s rejects %s, so the consumer does not start", protocol, name),
			Fix:     "remove it; " + cmp.Or(instead, "the broker's group.consumer."+name+" applies"),
		})
	}
}

func (r *report) timers() {
	s := r.group.Settings
	session, known := s.Number(planner.SessionTimeout, defaultSession(r.group.Client))
	if !known {
		return
	}
	if heartbeat, known := s.Number(planner.HeartbeatInterval, 3000); known && heartbeat*3 > session {
		f := planner.Finding{
			Code: "slow-heartbeat", Severity: planner.Warning, Subject: planner.HeartbeatInterval,
			Message: fmt.Sprintf("a heartbeat every %d ms is above a third of the %d ms session timeout: a short delay drops the consumer",
				heartbeat, session),
			Fix:     fmt.Sprintf("set %s to %d or less", planner.HeartbeatInterval, max(1, session/3)),
			Numbers: numbers{"heartbeat_ms": float64(heartbeat), "session_ms": float64(session)},
		}
		if heartbeat >= session {
			f.Severity = planner.Error
			f.Message = fmt.Sprintf("a heartbeat every %d ms cannot keep a %d ms session alive", heartbeat, session)
		}
		r.add(f)
	}
	if poll, known := s.Number(planner.MaxPollInterval, defaultPollInterval); known && poll < session && r.group.Client == planner.Librdkafka {
		r.add(planner.Finding{
			Code: "rejected-setting", Severity: planner.Error, Subject: planner.MaxPollInterval,
			Message: fmt.Sprintf("librdkafka rejects a poll interval of %d ms, below the session timeout, so the consumer does not start", poll),
			Fix:     fmt.Sprintf("raise %s to %d or more", planner.MaxPollInterval, session),
			Numbers: numbers{"interval_ms": float64(poll), "session_ms": float64(session)},
		})
	}
	ms, least, most := float64(session), r.limits.MinSessionMS, r.limits.MaxSessionMS
	if _, set := s[planner.SessionTimeout]; set && (ms < least || ms > most) {
		r.add(planner.Finding{
			Code: "session-timeout", Severity: planner.Info, Subject: planner.SessionTimeout,
			Message: fmt.Sprintf("with a session timeout of %d ms, %s", session,
				pick(ms < least, "a short pause starts a rebalance", "a dead consumer's partitions wait that long")),
			Fix:     fmt.Sprintf("%s to %s ms suits most groups", words.Figure(least), words.Figure(most)),
			Numbers: numbers{"session_ms": ms, "min_ms": least, "max_ms": most},
		})
	}
}

const defaultPollInterval = 300_000

func defaultSession(client planner.Client) int64 {
	switch client {
	case planner.Sarama:
		return 10_000
	case planner.KafkaGo:
		return 30_000
	}
	return 45_000
}

// recordMS returns the time that the slowest consumer needs for the dearest record, or 0 when nothing tells.
func (r *report) recordMS() float64 {
	if r.limits.RecordMS > 0 || r.group.BalanceOn == planner.Bytes {
		return r.limits.RecordMS
	}
	slowest, dearest := math.Inf(1), 1.0
	for i := range r.group.Consumers {
		if capacity := r.group.Consumers[i].Capacity; capacity != nil {
			slowest = min(slowest, *capacity)
		}
	}
	for _, cost := range r.group.Cost {
		dearest = max(dearest, cost)
	}
	return 1000 * dearest / slowest
}

func (r *report) pollInterval() {
	// librdkafka hands over one record for each poll, and the Go clients have no poll deadline.
	batch, client := int64(500), cmp.Or(r.group.Client, planner.Java)
	if client != planner.Java {
		batch = 1
	}
	interval, knownInterval := r.group.Settings.Number(planner.MaxPollInterval, defaultPollInterval)
	records, knownRecords := r.group.Settings.Number(planner.MaxPollRecords, batch)
	each := r.recordMS()
	needed := each * float64(records) * r.limits.PollMargin
	if !knownInterval || !knownRecords || !above(needed, float64(interval)) {
		return
	}
	fix := "raise " + planner.MaxPollInterval + " to " + words.Figure(math.Ceil(needed))
	if fit := math.Floor(float64(interval) / (each * r.limits.PollMargin)); fit >= 1 {
		fix += ", or lower " + planner.MaxPollRecords + " to " + words.Figure(fit)
	}
	r.add(planner.Finding{
		Code: "short-poll-interval", Severity: planner.Warning, Subject: planner.MaxPollInterval, Fix: fix,
		Message: fmt.Sprintf("a batch of %d records at %s ms each takes %s ms; a consumer that does not poll within %d ms is dropped",
			records, words.Figure(each), words.Figure(each*float64(records)), interval),
		Numbers: numbers{"interval_ms": float64(interval), "records": float64(records), "record_ms": each, "needed_ms": needed},
	})
}

func (r *report) autoCommit() {
	if value, set := r.group.Settings[planner.AutoCommit]; value.Is("true") || !set && r.group.Client != planner.KafkaGo {
		r.add(planner.Finding{
			Code: "auto-commit", Severity: planner.Info, Subject: planner.AutoCommit,
			Message: "offsets are committed on a timer" + pick(set, "", ", by default") +
				": a crash repeats records, and loses those that were handed to another thread",
			Fix: "set enable.auto.commit=false, and commit after processing",
		})
	}
}

// UncheckedSetting is the code of the finding that some rules could not run.
const UncheckedSetting = "unchecked-setting"

func (r *report) unresolved() {
	var unseen names
	for _, name := range []string{
		planner.AutoCommit, planner.GroupProtocol, planner.HeartbeatInterval,
		planner.MaxPollInterval, planner.MaxPollRecords, planner.SessionTimeout,
	} {
		if r.group.Settings[name].Unresolved() {
			unseen.add(name)
		}
	}
	if unseen.count > 0 {
		r.add(planner.Finding{
			Code: UncheckedSetting, Severity: planner.Info, Subject: unseen.subject(),
			Message: "no value can be seen for " + unseen.String() + ", so the rules that need one did not run",
			Fix:     "put the real value in place of the placeholder",
		})
	}
}

func isEager(strategy planner.Strategy) bool {
	return strategy == planner.Range || strategy == planner.RoundRobin || strategy == planner.Sticky
}

// eager says nothing where cooperative-sticky would not do: it splits joined topics, and kafka-go lacks it.
func (r *report) eager(strategy planner.Strategy) {
	client := r.group.Client
	if len(r.group.Copartition) > 0 || !client.Has(planner.CooperativeSticky) {
		return
	}
	// A member that offers only cooperative-sticky cannot join those that do not offer it.
	fix := "offer cooperative-sticky beside it for one rolling restart, and then alone"
	switch {
	case strategy == planner.CooperativeSticky || strategy == planner.Weighted:
		fix = "take the eager strategies out of the list"
	case client == planner.Librdkafka:
		fix = "stop the group and start it with cooperative-sticky, or set group.protocol=consumer"
	case client.Has(planner.Uniform):
		fix += "; or set group.protocol=consumer"
	}
	r.add(planner.Finding{
		Code: "eager-rebalance", Severity: planner.Info, Fix: fix,
		Message: fmt.Sprintf("this group rebalances eagerly under %s: every partition pauses, not only those that move", strategy),
	})
}
