package planner

import (
	"cmp"
	"container/heap"
	"slices"
	"strings"
)

// MaxRoutes bounds the routes of one topic.
const MaxRoutes = 1000

// Route is a class of producer with partitions of its own.
type Route struct {
	Name string `json:"name"`
	// The route's share of the topic's traffic, relative to the other routes.
	Weight float64 `json:"weight"`
	// The route's partitions. Left out, they are shared out by weight.
	Partitions []int `json:"partitions,omitempty"`
}

func (t *Topic) validateRoutes(field string, bad *Invalid) {
	if len(t.Routes) == 0 {
		return
	}
	if len(t.Routes) > MaxRoutes {
		bad.Add(field, "has %d routes; the limit is %d", len(t.Routes), MaxRoutes)
		return
	}
	names, holder, open := map[string]bool{}, map[int]int{}, 0
	for i, route := range t.Routes {
		from := len(*bad)
		if err := CheckID(route.Name); err != nil {
			bad.Add("name", "%v", err)
		} else if names[route.Name] {
			bad.Add("name", "two routes are named %q", route.Name)
		}
		names[route.Name] = true
		if !validWeight(route.Weight) {
			bad.Add("weight", "must be positive (from %g to %g), not %g", MinWeight, MaxWeight, route.Weight)
		}
		if len(route.Partitions) == 0 {
			open++
		}
		t.claimPartitions(i, holder, bad)
		bad.under(field, i, from)
	}
	if free := t.Partitions - len(holder); open > free {
		bad.Add(field, "each route needs a partition of its own: the topic needs %d partitions, not %d",
			len(holder)+open, t.Partitions)
	}
}

// claimPartitions records route i as the holder of the partitions that it lists, up to the first fault.
func (t *Topic) claimPartitions(i int, holder map[int]int, bad *Invalid) {
	for _, number := range t.Routes[i].Partitions {
		if number < 0 || number >= t.Partitions {
			bad.Add("partitions", "the topic has partitions 0 to %d, and no partition %d", t.Partitions-1, number)
			return
		}
		if other, taken := holder[number]; taken {
			bad.Add("partitions", "partition %d is already listed by route %q", number, t.Routes[other].Name)
			return
		}
		holder[number] = i
	}
}

// RouteMapping returns a copy of a valid topic's routes, each with its partitions in ascending order.
// A route that lists partitions has exactly those. The others share the remaining ones by weight, in
// consecutive blocks, heaviest route first: 3:2:1 on 6 partitions is 0-2, 3-4 and 5. Where every route
// lists its own, some partitions may have no route.
func (t *Topic) RouteMapping() []Route {
	routes := slices.Clone(t.Routes)
	var open []*Route
	for i := range routes {
		routes[i].Partitions = slices.Sorted(slices.Values(routes[i].Partitions))
		if len(routes[i].Partitions) == 0 {
			open = append(open, &routes[i])
		}
	}
	if len(open) > 0 {
		ShareOut(open, Unrouted(routes, t.Partitions))
	}
	return routes
}

// RouteIndex returns, for each of count partitions, the index of the route that lists it, or -1.
func RouteIndex(routes []Route, count int) []int {
	index := slices.Repeat([]int{-1}, count)
	for r, route := range routes {
		for _, number := range route.Partitions {
			if number < count {
				index[number] = r
			}
		}
	}
	return index
}

// Unrouted returns those of count partitions that no route lists, ascending.
func Unrouted(routes []Route, count int) []int {
	var free []int
	for number, r := range RouteIndex(routes, count) {
		if r < 0 {
			free = append(free, number)
		}
	}
	return free
}

// ShareOut adds the free partitions to the routes, and takes none away. Routes that have none are served
// first. After that each partition goes to the route with the highest weight / (2*partitions + 1), which
// is Sainte-Laguë's method. Ties go to the heavier route, then by name.
func ShareOut(routes []*Route, free []int) {
	claims := make([]*routeClaim, len(routes))
	for i, route := range routes {
		claims[i] = &routeClaim{route, len(route.Partitions)}
	}
	slices.SortFunc(claims, heavierFirst)
	queue := routeQueue(slices.Clone(claims))
	heap.Init(&queue)
	for range free {
		queue[0].count++
		heap.Fix(&queue, 0)
	}
	for _, claim := range claims {
		gain := claim.count - len(claim.Partitions)
		claim.Partitions, free = slices.Concat(claim.Partitions, free[:gain]), free[gain:]
		slices.Sort(claim.Partitions)
	}
}

// routeClaim is a route and the number of partitions that it is to have.
type routeClaim struct {
	*Route
	count int
}

func heavierFirst(a, b *routeClaim) int {
	return cmp.Or(cmp.Compare(b.Weight, a.Weight), strings.Compare(a.Name, b.Name))
}

// routeQueue is a heap of fixed size whose top is the route that gets the next partition.
type routeQueue []*routeClaim

func (q routeQueue) Len() int      { return len(q) }
func (q routeQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (routeQueue) Push(any)        {}
func (routeQueue) Pop() any        { return nil }

func (q routeQueue) Less(i, j int) bool {
	a, b := q[i], q[j]
	return cmp.Or(
		cmp.Compare(min(a.count, 1), min(b.count, 1)),
		cmp.Compare(b.Weight/float64(2*b.count+1), a.Weight/float64(2*a.count+1)),
		heavierFirst(a, b),
	) < 0
}
