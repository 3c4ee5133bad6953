package predict

import (
	"fmt"
	"slices"

	"planner/planner"
)

// caveats names the inputs that a prediction sets aside or has to do without.
func caveats(m *planner.Model) (findings []planner.Finding) {
	if m.Client == planner.KafkaGo && m.Strategy != planner.Modulo &&
		slices.ContainsFunc(m.Members, func(member planner.Member) bool { return member.Static }) {
		findings = append(findings, planner.Finding{
			Code: "static-ignored", Severity: planner.Warning, Subject: "static",
			Message: "kafka-go has no static membership, so its members get random ids",
		})
	}
	readsRacks := m.Strategy == planner.Range || m.Strategy == planner.Sticky || m.Strategy == planner.CooperativeSticky
	if !readsRacks || !membersHaveRacks(m) {
		return findings
	}
	without := slices.IndexFunc(m.Topics, func(t *planner.Topic) bool { return len(t.Racks) == 0 })
	switch {
	case m.Client == planner.FranzGo:
		findings = append(findings, planner.Finding{
			Code: "racks-ignored", Severity: planner.Info,
			Message: "franz-go assigns by rack only with its BalanceRacks option; this prediction is for its default",
		})
	case without >= 0 && (m.Client == planner.Java || m.Client == planner.Librdkafka):
		findings = append(findings, planner.Finding{
			Code: "racks-unknown", Severity: planner.Info, Subject: m.Topics[without].Name,
			Message: "consumers have racks and " + m.Topics[without].Name + " has none, so this prediction is for brokers without racks",
			Fix:     "give each topic the racks of its replicas",
		})
	}
	return findings
}

func neverSettles() planner.Finding {
	return planner.Finding{
		Code: "never-settles", Severity: planner.Warning, Subject: "strategy",
		Message: fmt.Sprintf("cooperative-sticky was still moving partitions after %d rebalances, and may never stop", maxRounds),
		Fix:     "give all consumers the same topics and the same strategy list, or leave out client.rack",
	}
}

func tiedVote(m *planner.Model) planner.Finding {
	return planner.Finding{
		Code: "tied-vote", Severity: planner.Warning, Subject: "strategy",
		Message: fmt.Sprintf("%s and %s have as many votes, and the broker may choose either", m.Strategy, m.Tied[0]),
		Fix:     "put the same strategy first in every consumer's list",
	}
}
