package routing

import (
	"fmt"
	"slices"

	"planner/planner"
	"planner/planner/words"
)

// KeysMoved returns the expected share of keys, from 0 to 1, that change partition between two versions of
// a topic. It is 0 only when no key moves. Keys are taken to be divided among routes by weight, and the
// keys of a route that is gone count as moved. Without routes, producers are taken to use hash mod count,
// as the default partitioners do. Where after carries no mapping, it has the one that [Evolve] gives it.
func KeysMoved(before, after *planner.Topic) float64 {
	old, next := before.RouteMapping(), after.RouteMapping()
	if !carriesMapping(after) {
		next = Evolve(before, after)
	}
	switch {
	case len(old) == 0 && len(next) == 0:
		// A hash has the same remainder for both counts when, modulo their lowest common multiple, it is below both.
		larger := max(before.Partitions, after.Partitions)
		return float64(larger-gcd(before.Partitions, after.Partitions)) / float64(larger)
	case len(old) == 0:
		return movedToOrFromRoutes(next, before.Partitions)
	case len(next) == 0:
		return movedToOrFromRoutes(old, after.Partitions)
	}
	named := byName(next)
	return byWeight(old, func(route planner.Route) float64 {
		// A key stays when the highest score among the partitions of both versions is of one that they share.
		now, shared := named[route.Name].Partitions, 0
		for _, number := range route.Partitions {
			if _, ok := slices.BinarySearch(now, number); ok {
				shared++
			}
		}
		either := len(route.Partitions) + len(now) - shared
		return float64(either-shared) / float64(either)
	})
}

// movedToOrFromRoutes compares routes with a default partitioner on count partitions. The two hashes are independent.
func movedToOrFromRoutes(routes []planner.Route, count int) float64 {
	return byWeight(routes, func(route planner.Route) float64 {
		shared, _ := slices.BinarySearch(route.Partitions, count)
		return 1 - float64(shared)/float64(len(route.Partitions))/float64(count)
	})
}

// byWeight returns the weighted mean of a share over routes.
func byWeight(routes []planner.Route, share func(planner.Route) float64) float64 {
	parts := make([]float64, len(routes))
	for i, route := range routes {
		parts[i] = route.Weight * share(route)
	}
	return sum(parts) / totalWeight(routes)
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// RemapFindings returns a keys-remapped warning for each topic of both lists whose keys change partition,
// in order of name. Its numbers are share, partitions_before and partitions_after.
func RemapFindings(before, after []planner.Topic) []planner.Finding {
	old := make(map[string]*planner.Topic, len(before))
	for i := range before {
		old[before[i].Name] = &before[i]
	}
	var findings []planner.Finding
	for i := range after {
		if was, ok := old[after[i].Name]; ok {
			if share := KeysMoved(was, &after[i]); share > 0 {
				findings = append(findings, remapFinding(was, &after[i], share))
			}
		}
	}
	slices.SortFunc(findings, func(a, b planner.Finding) int { return planner.NaturalCompare(a.Subject, b.Subject) })
	return findings
}

func remapFinding(before, after *planner.Topic, share float64) planner.Finding {
	cause := "changes its routes"
	if before.Partitions != after.Partitions {
		cause = fmt.Sprintf("goes from %d to %d partitions", before.Partitions, after.Partitions)
	}
	return planner.Finding{
		Code: "keys-remapped", Severity: planner.Warning, Subject: after.Name,
		Message: fmt.Sprintf("%s %s: about %s%% of its keys change partition, which breaks their order",
			after.Name, cause, words.Figure(100*share)),
		Fix: "where the order of a key's records matters, pause the producers and let the consumers catch up first",
		Numbers: map[string]float64{
			"share": share, "partitions_before": float64(before.Partitions), "partitions_after": float64(after.Partitions),
		},
	}
}
