package planner

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// routeReaders divides one pool of subscribers by the routes that they name.
type routeReaders struct {
	named map[string][]int32
	// general has the subscribers that name no route.
	general []int32
	// pools remembers the pool of each route. The empty name stands for the general readers.
	pools map[string]int32
}

func (m *Model) readersAmong(subscribers []int32) *routeReaders {
	r := &routeReaders{named: map[string][]int32{}, pools: map[string]int32{}}
	for _, member := range subscribers {
		names := m.Members[member].Entry.Routes
		if len(names) == 0 {
			r.general = append(r.general, member)
		}
		for _, name := range names {
			if readers := r.named[name]; len(readers) == 0 || readers[len(readers)-1] != member {
				r.named[name] = append(readers, member)
			}
		}
	}
	return r
}

// compileRoutes fills PartitionPool when a consumer names routes. A route that some subscriber names is
// read only by those that name it, and the subscribers that name no route read the rest. Where there are
// none, any subscriber may: see [Model.RouteFindings].
func (m *Model) compileRoutes(bad *Invalid) {
	named := 0
	for i := range m.Members {
		named += len(m.Members[i].Entry.Routes)
	}
	if named == 0 {
		return
	}
	if named*len(m.Pools) > MaxSubscriptions {
		bad.Add("consumers", "name too many routes for their unequal subscriptions: the limit is %d pairs", MaxSubscriptions)
		return
	}
	m.PartitionPool = make([]int32, 0, m.Layout.Len())
	readers, known := make([]*routeReaders, len(m.Pools)), map[string]int32{}
	for pool, members := range m.Pools {
		readers[pool], known[poolKey(members)] = m.readersAmong(members), int32(pool)
	}
	for t, topic := range m.Topics {
		r, start := readers[m.TopicPool[t]], len(m.PartitionPool)
		rest := m.TopicPool[t]
		if len(r.general) > 0 {
			rest = m.routePool(r, "", r.general, known)
		}
		m.PartitionPool = append(m.PartitionPool, slices.Repeat([]int32{rest}, topic.Partitions)...)
		for _, route := range topic.RouteMapping() {
			if members := r.named[route.Name]; len(members) > 0 {
				pool := m.routePool(r, route.Name, members, known)
				for _, number := range route.Partitions {
					m.PartitionPool[start+number] = pool
				}
			}
		}
	}
	m.checkRouteNames(readers, bad)
}

// routePool returns the pool of these members, and adds it to the model if it is new.
func (m *Model) routePool(r *routeReaders, route string, members []int32, known map[string]int32) int32 {
	pool, ok := r.pools[route]
	if ok {
		return pool
	}
	key := poolKey(members)
	if pool, ok = known[key]; !ok {
		pool = int32(len(m.Pools))
		known[key], m.Pools = pool, append(m.Pools, members)
	}
	r.pools[route] = pool
	return pool
}

func poolKey(members []int32) string {
	key := make([]byte, 0, 4*len(members))
	for _, member := range members {
		key = binary.LittleEndian.AppendUint32(key, uint32(member))
	}
	return string(key)
}

// checkRouteNames refuses a route name that none of its consumer's topics has.
func (m *Model) checkRouteNames(readers []*routeReaders, bad *Invalid) {
	type use struct {
		entry *Consumer
		route string
	}
	found := map[use]bool{}
	for _, r := range readers {
		for route := range r.pools {
			for _, member := range r.named[route] {
				found[use{m.Members[member].Entry, route}] = route != ""
			}
		}
	}
	for c := range m.Scenario.Consumers {
		entry := &m.Scenario.Consumers[c]
		for i, route := range entry.Routes {
			if !found[use{entry, route}] {
				bad.Add(fmt.Sprintf("consumers[%d].routes[%d]", c, i), "no topic that %q reads has a route %q", entry.ID, route)
			}
		}
	}
}

// RouteFindings reports each topic with partitions that no consumer is meant to read: every subscriber
// names routes, and none names theirs. They get an owner all the same.
func (m *Model) RouteFindings() []Finding {
	if m.PartitionPool == nil {
		return nil
	}
	var findings []Finding
	readers := map[int32]*routeReaders{}
	for t, topic := range m.Topics {
		r := readers[m.TopicPool[t]]
		if r == nil {
			r = m.readersAmong(m.Subscribers(t))
			readers[m.TopicPool[t]] = r
		}
		if len(r.general) > 0 {
			continue
		}
		read := slices.DeleteFunc(topic.RouteMapping(), func(route Route) bool { return len(r.named[route.Name]) == 0 })
		var stray []int32
		for _, number := range Unrouted(read, topic.Partitions) {
			stray = append(stray, m.Layout.Starts[t]+int32(number))
		}
		if len(stray) > 0 {
			findings = append(findings, Finding{
				Code: "route-unread", Severity: Warning, Subject: topic.Name,
				Message: fmt.Sprintf("no consumer's routes cover %.200s, so consumers of other routes must read them",
					m.Layout.Set(stray)),
				Fix:     "name their route on a consumer, or add a consumer that names no route",
				Numbers: map[string]float64{"partitions": float64(len(stray))},
			})
		}
	}
	return findings
}
