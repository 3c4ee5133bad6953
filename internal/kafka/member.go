package kafka

import (
	"net"
	"slices"
	"strings"

	"planner/planner/live"
)

func newMember(id string, instanceID *string, clientID, host string) live.Member {
	// Java writes an address as name/ip, mostly with no name.
	host = host[strings.LastIndex(host, "/")+1:]
	if bare, _, err := net.SplitHostPort(host); err == nil {
		host = bare
	}
	return live.Member{ID: id, InstanceID: text(instanceID), ClientID: clientID, Host: host, Topics: []string{}}
}

// sortedSet is never nil, so that it is a list in JSON.
func sortedSet(names []string) []string {
	set := append([]string{}, names...)
	slices.Sort(set)
	return slices.Compact(set)
}

type numbersByTopic map[string][]int

func (n numbersByTopic) add(topic string, numbers []int32) {
	for _, number := range numbers {
		n[topic] = append(n[topic], int(number))
	}
}
