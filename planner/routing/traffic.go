package routing

import "planner/planner"

// RouteShare holds a route's measured traffic against its weight.
type RouteShare struct {
	Route string `json:"route"`
	// The route's weight as a share of all weights, from 0 to 1.
	Expected float64 `json:"expected"`
	// The route's share of the topic's traffic, from 0 to 1.
	Measured float64 `json:"measured"`
}

// Shares compares each route's traffic with its weight, given a rate for each of the topic's live
// partitions. It also returns the share of traffic on partitions of no route, which comes from producers
// that do not follow the routes. The list is nil when nothing can be said: the topic has no routes, there
// is no traffic, or a route has a partition beyond the rates.
func Shares(topic *planner.Topic, rates []float64) (shares []RouteShare, unrouted float64) {
	total := 0.0
	for _, rate := range rates {
		total += rate
	}
	if total == 0 || len(topic.Routes) == 0 {
		return nil, 0
	}
	shareOf := func(partitions []int) (share float64) {
		for _, number := range partitions {
			share += rates[number]
		}
		return share / total
	}
	routes := topic.RouteMapping()
	weights := totalWeight(routes)
	for _, route := range routes {
		if route.Partitions[len(route.Partitions)-1] >= len(rates) {
			return nil, 0
		}
		shares = append(shares, RouteShare{route.Name, route.Weight / weights, shareOf(route.Partitions)})
	}
	return shares, shareOf(planner.Unrouted(routes, len(rates)))
}
