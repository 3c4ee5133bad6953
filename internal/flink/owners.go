package flink

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"time"

	"planner/planner"
	"planner/planner/live"
	"planner/planner/words"
)

const (
	pollInterval = 250 * time.Millisecond
	// startupMillis is the time that a subtask gets to register its partitions, before its metrics are trusted to be complete.
	startupMillis = 3000
	// maxProofs keeps an endpoint from remembering every job that it has ever had.
	maxProofs = 1000
	// pulseMetric keeps rising in every TaskManager, so a new value shows that its metrics were fetched again.
	pulseMetric = "Status.JVM.CPU.Time"
)

// unsure says why the owners cannot be told yet. A later poll may tell them.
type unsure string

func (u unsure) Error() string { return string(u) }

// owners gives the subtask of each partition, with topics spelled as in metrics.
type owners map[planner.Partition]int

// proof holds the owners that were established for one run of a vertex.
type proof struct {
	run    string
	owners owners
}

// Group returns a member for each subtask of the source that reads these topics, given with their partition counts.
// A partition that the job does not read has no owner. Where the owners cannot be told for sure within the
// endpoint's timeout, the error says why.
func (e *Endpoint) Group(ctx context.Context, job planner.FlinkJob, partitions map[string]int) (*live.Group, error) {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	group, err := e.poll(ctx, job, partitions)
	if err != nil {
		return nil, fmt.Errorf("flink job %q: %w", job.Job, err)
	}
	return group, nil
}

func (e *Endpoint) poll(ctx context.Context, job planner.FlinkJob, partitions map[string]int) (*live.Group, error) {
	sources, err := e.findSources(ctx, job)
	if err != nil {
		return nil, err
	}
	r := &reading{Endpoint: e, sources: sources, partitions: partitions, topics: map[string]string{}}
	for topic := range partitions {
		r.topics[inMetrics(topic)] = topic
	}
	var reason unsure
	for {
		group, err := r.attempt(ctx)
		if !errors.As(err, &reason) && (err == nil || ctx.Err() == nil || reason == "") {
			return group, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("the owners cannot be told: %w", reason)
		case <-time.After(pollInterval):
		}
	}
}

// reading is what the polls of one call have learned.
type reading struct {
	*Endpoint
	sources    []*vertex
	partitions map[string]int
	// topics maps a topic's spelling in metrics to its name.
	topics map[string]string

	// The rest is about one run of the source, and is dropped if it restarts.
	run       string
	pulses    changes
	witnesses changes
	// fetched says that every TaskManager has reported since this run was first seen.
	fetched bool
}

func (r *reading) attempt(ctx context.Context) (*live.Group, error) {
	v, claims, err := r.findSource(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.readSubtasks(ctx, v); err != nil {
		return nil, err
	}
	if r.run != v.run() {
		r.run, r.pulses, r.witnesses, r.fetched = v.run(), newChanges(), newChanges(), false
	}
	key := v.job.Name + "/" + v.ID
	r.mu.Lock()
	known := r.proofs[key]
	r.mu.Unlock()
	if known.run != r.run {
		known.owners = nil
	}
	found, err := r.judge(ctx, v, claims, known.owners)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	if len(r.proofs) >= maxProofs {
		clear(r.proofs)
	}
	r.proofs[key] = proof{r.run, found}
	r.mu.Unlock()
	return r.group(v, found)
}

// findSource returns the one vertex that reads any of the topics, and its claims.
func (r *reading) findSource(ctx context.Context) (source *vertex, claims []claim, err error) {
	for _, v := range r.sources {
		listed, err := r.readClaims(ctx, v)
		switch {
		case err != nil:
			return nil, nil, err
		case !slices.ContainsFunc(listed, func(c claim) bool { return r.topics[c.partition.Topic] != "" }):
		case source != nil:
			return nil, nil, fmt.Errorf("%q and %q both read the group's topics: set flink.vertex to one name, or to the id %s or %s",
				source.Name, v.Name, source.ID, v.ID)
		default:
			source, claims = v, listed
		}
	}
	if source == nil {
		return nil, nil, unsure("no source has offset metrics for the group's topics")
	}
	return source, claims, nil
}

// judge turns claims into owners. Flink answers from a cache of any age, which it refreshes only after a
// request. So the claims are taken as they are only if they are complete and no restart can have outdated them.
func (r *reading) judge(ctx context.Context, v *vertex, claims []claim, known owners) (owners, error) {
	listedAfterFetch := r.fetched
	claims = slices.DeleteFunc(claims, func(c claim) bool {
		owner, ok := known[c.partition]
		return c.subtask >= len(v.Subtasks) || ok && owner != c.subtask
	})
	found, doubt := r.resolve(ctx, v, claims)
	if doubt != nil && !errors.As(doubt, new(unsure)) {
		return nil, doubt
	}
	restarted := slices.ContainsFunc(v.Subtasks, func(s subtask) bool { return s.Attempt > 0 })
	if listedAfterFetch || doubt == nil && r.covers(found) && (!restarted || known != nil) {
		return found, doubt
	}
	if err := r.awaitFetch(ctx, v); err != nil {
		return nil, err
	}
	return nil, unsure("the JobManager has not refreshed its metrics")
}

func (r *reading) covers(found owners) bool {
	for topic, count := range r.partitions {
		for number := range count {
			if _, ok := found[planner.Partition{Topic: inMetrics(topic), Number: number}]; !ok {
				return false
			}
		}
	}
	return true
}

// awaitFetch takes each TaskManager's pulse, and sets fetched once all have changed.
func (r *reading) awaitFetch(ctx context.Context, v *vertex) error {
	if slices.ContainsFunc(v.Subtasks, func(s subtask) bool { return s.AgeMillis < startupMillis }) {
		return unsure("the source has only just started")
	}
	waiting := false
	for _, s := range v.Subtasks {
		// Once each has a first value, it is enough to ask the first that has not changed.
		if _, seen := r.pulses.first[s.TaskManager]; r.pulses.changed[s.TaskManager] || seen && waiting {
			continue
		}
		values, err := r.readValues(ctx, "/taskmanagers/"+url.PathEscape(s.TaskManager), []string{pulseMetric})
		if err != nil {
			return err
		}
		r.pulses.see(s.TaskManager, values[pulseMetric])
		waiting = waiting || !r.pulses.changed[s.TaskManager]
	}
	r.fetched = !waiting
	return nil
}

// resolve gives each partition to its one claimant. After a rescale in place the old owner is still listed, with
// frozen values: of several claimants, the one whose values change is the owner.
func (r *reading) resolve(ctx context.Context, v *vertex, claims []claim) (owners, error) {
	found, contested := owners{}, map[planner.Partition]int{}
	for _, c := range claims {
		if other, ok := found[c.partition]; ok && other != c.subtask {
			contested[c.partition] = 0
		}
		found[c.partition] = c.subtask
	}
	rivals := slices.DeleteFunc(claims, func(c claim) bool { _, ok := contested[c.partition]; return !ok })
	var ids []string
	for _, c := range rivals {
		ids = append(ids, c.witnesses...)
	}
	values, err := r.readValues(ctx, v.path(), ids)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		r.witnesses.see(id, values[id])
	}
	for _, c := range rivals {
		if slices.ContainsFunc(c.witnesses, func(id string) bool { return r.witnesses.changed[id] }) {
			found[c.partition] = c.subtask
			contested[c.partition]++
		}
	}
	var open []string
	for partition, moving := range contested {
		if moving != 1 {
			open = append(open, r.named(partition).String())
		}
	}
	if len(open) > 0 {
		slices.SortFunc(open, planner.NaturalCompare)
		return nil, unsure(fmt.Sprintf("several subtasks list %s, and their metrics do not show which one is reading", words.List(open, 3)))
	}
	return found, nil
}

// named restores a topic's name. One that the group does not subscribe to keeps its spelling in metrics.
func (r *reading) named(p planner.Partition) planner.Partition {
	if topic, ok := r.topics[p.Topic]; ok {
		p.Topic = topic
	}
	return p
}

func (r *reading) group(v *vertex, found owners) (*live.Group, error) {
	owned, read := make([]map[string][]int, len(v.Subtasks)), map[string]bool{}
	for partition, subtask := range found {
		if owned[subtask] == nil {
			owned[subtask] = map[string][]int{}
		}
		p := r.named(partition)
		owned[subtask][p.Topic], read[p.Topic] = append(owned[subtask][p.Topic], p.Number), true
	}
	group := &live.Group{Name: v.job.Name, Kind: live.FlinkJob, State: running, Assignor: string(planner.Flink)}
	topics := slices.Sorted(maps.Keys(read))
	for i, s := range v.Subtasks {
		set, err := planner.NewPartitions(owned[i])
		if err != nil {
			return nil, fmt.Errorf("subtask %d: %w", i, err)
		}
		id := strconv.Itoa(i)
		host, _, _ := net.SplitHostPort(s.Address)
		group.Members = append(group.Members, live.Member{ID: id, InstanceID: id, Host: host, Topics: topics, Partitions: set})
	}
	return group, nil
}
