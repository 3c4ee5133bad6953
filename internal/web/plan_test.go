package web_test

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/internal/apitest"
	"planner/internal/kafka"
	"planner/internal/service"
)

func TestPlanShowsBeforeAndAfter(t *testing.T) {
	v := start(t, apitest.Options{})
	v.put("topics/orders", orders)
	first := v.propose(byRange)
	v.get(first).want(200, "fresh start", "Moves unknown", "Imbalance 1.40×", "0.60× fair share", "these consumers get these partitions")
	v.post(first+"/approve", nil).location()

	// The one even split is 400 and 100 against 300 and 200.
	second := v.propose(byWeight)
	plan := v.get(second).want(200, "1.40× → 1.00×", "Optimal", "2 of 4", "112% of capacity", "48% of capacity", "80% of capacity")
	bars := regexp.MustCompile(`width="([\d.]+)%" height="22" fill[^>]*><title>orders-\d: (\d+)<`).FindAllStringSubmatch(plan.html, -1)
	if len(bars) != 8 {
		t.Fatalf("want four partitions on each side, got %d", len(bars))
	}
	perMessage := func(bar []string) float64 {
		width, _ := strconv.ParseFloat(bar[1], 64)
		load, _ := strconv.ParseFloat(bar[2], 64)
		return width / load
	}
	for _, bar := range bars {
		if math.Abs(perMessage(bar)/perMessage(bars[0])-1) > 0.001 {
			t.Errorf("%s is not to the scale of %s", bar[0], bars[0][0])
		}
	}
	v.get(plan.link("Version 1")).want(200, "version 1 approved")
	v.get(plan.link("Open this one as a what-if")).want(200, "capacity: 625", "Strategies, best first")
	v.get(v.post(payments+"/plans", nil).location()).want(200, "none was made")
	v.get(payments + "/plans/9").want(404)
	v.get(payments + "/plans/next").want(404)
}

func TestPartitionsWithoutAPresentOwnerGiveNoImbalanceBefore(t *testing.T) {
	v := start(t, apitest.Options{})
	v.put("topics/orders", orders)
	v.post(v.propose(byRange)+"/approve", nil).location()
	v.put("topics/orders", "{partitions: 5, load: [400, 300, 200, 100, 0]}")
	v.get(v.propose("{subscribe: [orders], consumers: [{id: a}]}")).
		want(200, "Imbalance 1.00×", "consumers that left", "no owner", "b a orders 2-3 300")
}

func TestUncertainPlanSaysHowBadItCanGet(t *testing.T) {
	v := start(t, apitest.Options{})
	v.put("topics/orders", orders)
	// Whichever member id sorts first gets 700. The fair share of b is 250.
	v.get(v.propose("{strategy: range, subscribe: [orders], consumers: [{id: a, weight: 3}, {id: b}]}")).
		want(200, "as bad as 2.80×", "random member ids", "one way that it can go")
}

func TestStalePlanSaysWhyAndIsRefused(t *testing.T) {
	v := start(t, apitest.Options{})
	v.put("topics/orders", orders)
	plan := v.propose(byRange)
	v.put("groups/payments", byWeight)
	v.get(plan).want(200, "cannot be approved", "the group's config changed")
	v.post(plan+"/approve", nil).want(409, "Nothing was changed", "version 1 proposed")
	v.get(v.post(plan+"/reject", nil).location()).want(200, "Rejected by anonymous")
}

func TestLivePanelAndABrokerThatHangs(t *testing.T) {
	broker := apitest.StartBroker(t, map[string]int32{"orders": 4})
	patient := map[string]kafka.Config{service.DefaultCluster: {Brokers: broker.ListenAddrs(), Timeout: time.Hour}}
	v := start(t, apitest.Options{Sources: service.Sources{Clusters: patient}})
	v.put("topics/orders", orders)
	for _, id := range []string{"a", "b"} {
		broker.Join("payments", kgo.InstanceID(id), kgo.ConsumeTopics("orders"))
	}
	broker.Settle("payments", 2)
	v.get(v.propose(byRange)+"/live").want(200, "in sync", "Members 2")
	v.put("groups/payments", "{subscribe: [orders], consumers: [{id: a}], settings: {max.poll.interval.ms: '${X}'}}")
	v.get(payments+"/plans/1/live").want(200, "in sync", "Not all of the group's health", "max.poll.interval.ms")
	plan := v.propose(byWeight)
	v.get(plan+"/live").want(200, "differs from this plan, which is proposed", "in the live group")

	broker.Control(func(kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		return nil, nil, true // no answer
	})
	v.get(plan).want(200, "Whether this plan is stale is unknown", "1.40× → 1.00×")
}

func TestPagesStayUnder500KB(t *testing.T) {
	v := start(t, apitest.Options{})
	var topics []string
	for i := range 8 {
		topics = append(topics, fmt.Sprint(i, strings.Repeat("t", 248)))
	}
	for name, size := range map[string]struct{ consumers, partitions int }{"a bar each": {20, 100}, "summarised": {1000, 12_500}} {
		for _, topic := range topics {
			v.put("topics/"+topic, fmt.Sprintf("{partitions: %d, rate: 1000}", size.partitions))
		}
		const group = "{strategy: %s, subscribe: [%s], consumers: [{id: '%s', replicas: %d}]}"
		id, subscribed := strings.Repeat(`"`, 1000), strings.Join(topics, ",")
		v.post(v.propose(fmt.Sprintf(group, "range", subscribed, id, size.consumers))+"/approve", nil).location()
		plan := v.get(v.propose(fmt.Sprintf(group, "roundrobin", subscribed, id, size.consumers))).want(200, "3 other topics")
		if t.Logf("%s: %d bytes", name, len(plan.html)); len(plan.html) > 480_000 {
			t.Errorf("%s: the page leaves no room for its styles and script", name)
		}
	}
}

func TestEveryConsumerOfALargeGroupCanBeReached(t *testing.T) {
	v := start(t, apitest.Options{})
	v.put("topics/orders", "{partitions: 31}")
	plan := v.propose("{strategy: range, static: true, subscribe: [orders], consumers: [{id: w, replicas: 30}]}")
	first := v.get(plan).want(200, "1–12 of 30", "busiest 1.94×", "median 0.97×")
	second := v.get(first.link("Lighter →")).want(200, "13–24 of 30")
	v.get(second.link("Lighter →")).want(200, "25–30 of 30", "w-29")
	v.get(plan+"?consumer=W-2&skip=99").want(200, "1–11 of 11")
	v.get(plan+"?consumer=x&skip=-1").want(200, "No consumer matches")

	v.post(plan+"/approve", nil).location()
	v.get(v.propose("{subscribe: [orders], cost: {orders: 2}, consumers: [{id: w, replicas: 21}]}")).
		want(200, "29% of the load was with consumers that left", "cost units")
}

func TestAChangedConfigSettlesStalenessWithoutTheBroker(t *testing.T) {
	broker := apitest.StartBroker(t, map[string]int32{"orders": 4})
	v := start(t, apitest.Options{Broker: broker})
	plan := v.propose(byRange)
	v.put("groups/payments", byWeight)
	broker.Close()
	v.get(plan).want(200, "This plan is stale", "group's config changed")
	v.Call("POST /v1"+plan+"/approve", "").Want(409, "group's config changed")
}
