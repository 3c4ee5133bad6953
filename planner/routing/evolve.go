package routing

import (
	"math"
	"slices"

	"planner/planner"
)

// Evolve returns next's routes as they are to be stored in place of old's, which is nil for a new topic.
// Every partition gets a route. A route has the partitions that it lists. The others stay with the route
// that had them, unless the weights have changed and that route now has more than its share. What is left
// is shared out by weight, among the routes that list none if there are any.
//
// So growth takes no partition from its route, and storing the same topic twice changes nothing.
func Evolve(old, next *planner.Topic) []planner.Route {
	if len(next.Routes) == 0 {
		return nil
	}
	var before []planner.Route
	if old != nil {
		before = old.RouteMapping()
	}
	routes, fresh, had := slices.Clone(next.Routes), next.RouteMapping(), byName(before)
	listed, carried := planner.RouteIndex(routes, next.Partitions), carriesMapping(next)
	keepAll := carried || sameShares(before, routes) && next.Partitions >= old.Partitions

	var takers []*planner.Route
	for i := range routes {
		if !carried && len(routes[i].Partitions) > 0 {
			routes[i] = fresh[i]
			continue
		}
		kept := slices.DeleteFunc(slices.Clone(had[routes[i].Name].Partitions), func(number int) bool {
			return number >= next.Partitions || listed[number] >= 0
		})
		if !keepAll {
			kept = kept[:min(len(kept), len(fresh[i].Partitions))]
		}
		routes[i].Partitions = slices.Concat(routes[i].Partitions, kept)
		takers = append(takers, &routes[i])
	}
	free := planner.Unrouted(routes, next.Partitions)
	planner.ShareOut(takers, slices.Concat(free, spare(takers, len(free))))
	return routes
}

// spare takes partitions from the largest routes until, with the free ones, there is one for each empty route.
// That is needed only where a listing has taken a route's last partition.
func spare(routes []*planner.Route, free int) (taken []int) {
	for _, route := range routes {
		if len(route.Partitions) == 0 {
			free--
		}
	}
	for ; free < 0; free++ {
		largest := routes[0]
		for _, route := range routes {
			if more := len(route.Partitions) - len(largest.Partitions); more > 0 || more == 0 && route.Name < largest.Name {
				largest = route
			}
		}
		last := len(largest.Partitions) - 1
		taken, largest.Partitions = append(taken, largest.Partitions[last]), largest.Partitions[:last]
	}
	return taken
}

// carriesMapping reports whether every route of the topic lists its partitions.
func carriesMapping(t *planner.Topic) bool {
	return !slices.ContainsFunc(t.Routes, func(route planner.Route) bool { return len(route.Partitions) == 0 })
}

func byName(routes []planner.Route) map[string]planner.Route {
	named := make(map[string]planner.Route, len(routes))
	for _, route := range routes {
		named[route.Name] = route
	}
	return named
}

// sameShares reports whether both lists have the same names, with weights in the same proportions.
func sameShares(a, b []planner.Route) bool {
	named, totalA, totalB := byName(a), totalWeight(a), totalWeight(b)
	return len(a) == len(b) && !slices.ContainsFunc(b, func(route planner.Route) bool {
		return math.Abs(named[route.Name].Weight/totalA-route.Weight/totalB) > route.Weight/totalB/1e9
	})
}

// totalWeight adds in order of size, so that the order of the routes cannot change the rounding.
func totalWeight(routes []planner.Route) float64 {
	weights := make([]float64, len(routes))
	for i, route := range routes {
		weights[i] = route.Weight
	}
	return sum(weights)
}

// sum sorts its argument.
func sum(values []float64) (total float64) {
	slices.Sort(values)
	for _, value := range values {
		total += value
	}
	return total
}
