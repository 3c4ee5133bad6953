package browser

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"planner/conformance/rig"
	"planner/planner"
)

func startPlanner(t *testing.T, flags ...string) *rig.Planner {
	t.Helper()
	p, err := rig.StartPlanner(flags...)
	must(t, err)
	t.Cleanup(p.Stop)
	return p
}

func propose(t *testing.T, p *rig.Planner, group planner.Group, topics ...planner.Topic) {
	t.Helper()
	for _, topic := range topics {
		_, err := p.Client.PutTopic(t.Context(), topic)
		must(t, err)
		group.Subscribe = append(group.Subscribe, topic.Name)
	}
	_, err := p.Client.PutGroup(t.Context(), group)
	must(t, err)
	_, _, err = p.Client.Propose(t.Context(), group.Name, planner.PlanRequest{})
	must(t, err)
}

// shell runs a command that a page shows, as someone would who had copied it.
func shell(t *testing.T, command string) string {
	t.Helper()
	cmd := rig.Command("sh", "-ec", command)
	cmd.Env = append(os.Environ(), "PATH="+rig.Path("../dist")+":"+os.Getenv("PATH"))
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v: %s", command, err, output)
	}
	return string(output)
}

const shownCommand = `document.querySelector(".command pre").textContent`

func TestWithoutTokens(t *testing.T) {
	p := startPlanner(t)

	t.Run("the first page says how to start", func(t *testing.T) {
		b := newTab(t)
		b.follow(chromedp.Navigate(p.URL))
		b.inspect("start")
		shell(t, evaluate[string](b, shownCommand))
		b.follow(chromedp.Reload())
		b.click(".groups .button")
		b.await("#verdict", "unknown")
		b.click("#reject")
		b.await("h1", "payments", "rejected")
	})

	t.Run("what-if", func(t *testing.T) {
		b := newTab(t)
		b.follow(chromedp.Navigate(p.URL + "/what-if"))
		b.await(".strategies", "weighted", "range", "cooperative-sticky")
		b.await(".lead", "consumers")
		b.inspect("what-if")
		b.do(chromedp.Click(chromedp.CSS("[data-copy]")))
		b.await("[data-copy]", "ed") // Copied or, where the clipboard is refused, Selected.

		const typed = "\n# </textarea> it's $HOME\ntopics: [{name: orders, partitions: 0}]\nconsumers: [{id: a}]"
		b.do(chromedp.SetValue(chromedp.CSS("#scenario"), typed))
		b.click("#compare")
		b.await("#faults", "topics[0].partitions")
		if kept := evaluate[string](b, `document.querySelector("#scenario").value`); kept != typed {
			t.Errorf("the editor holds %q", kept)
		}
		b.inspect("what-if-error")

		b.do(chromedp.SetValue(chromedp.CSS("#scenario"), strings.Replace(typed, ": 0", ": 7", 1)))
		b.click("#compare")
		if answer := shell(t, evaluate[string](b, shownCommand)); !strings.Contains(answer, `"orders":[0,1,2,3,4,5,6]`) {
			t.Errorf("the curl command gives %s", answer)
		}
	})

	t.Run("1,000 consumers and 100,000 partitions", func(t *testing.T) {
		random, topics := rand.New(rand.NewPCG(1, 2)), make([]planner.Topic, 20)
		for i := range topics {
			topics[i] = planner.Topic{Name: fmt.Sprint("events-", i), Partitions: 5000}
			for range topics[i].Partitions {
				topics[i].Load = append(topics[i].Load, float64(int(400*random.ExpFloat64()*random.ExpFloat64())/(i+1)))
			}
		}
		group := planner.Group{Name: "large", Strategy: "range", Consumers: []planner.Consumer{{ID: "worker", Replicas: new(1000)}}}
		propose(t, p, group, topics...)
		_, err := p.Client.Approve(t.Context(), group.Name, "latest")
		must(t, err)
		group.Strategy = "weighted"
		propose(t, p, group, topics...)

		b := newTab(t)
		b.follow(chromedp.Navigate(p.URL + "/clusters/default/groups/large"))
		b.await("#consumers", "of 1,000")
		b.await("#verdict", "unknown")
		b.inspect("large")
		b.follow(chromedp.SendKeys(chromedp.CSS("[name=consumer]"), "worker-777"+kb.Enter))
		b.await(".bars", "worker-777")
	})

	t.Run("the API's page works offline", func(t *testing.T) {
		b := newTab(t)
		b.follow(chromedp.Navigate(p.URL + "/docs"))
		b.await("body", "/v1/simulate", "Approve a proposed plan")
	})
}

func TestWithTokens(t *testing.T) {
	const reader, approver = "reader-secret-0123456789", "approver-secret-0123456789"
	const name = `<script>alert(1)</script>/50%#"?`
	p := startPlanner(t, "--tokens", "viewer:read:"+reader+",lead:approve:"+approver)
	p.Client.Token = approver
	group := planner.Group{Name: name, Consumers: []planner.Consumer{{ID: "<img src=x>"}, {ID: "b"}}}
	topic := planner.Topic{Name: "orders", Partitions: 4}
	propose(t, p, group, topic)

	b := newTab(t)
	signIn := func(token string) { b.follow(chromedp.SendKeys(chromedp.CSS("#token"), token+kb.Enter)) }
	b.follow(chromedp.Navigate(p.URL + "/clusters/default/groups/" + url.PathEscape(name)))
	signIn("a wrong token")
	b.await("#refused", "does not know")
	b.inspect("sign-in")
	signIn(reader)
	b.await("main", name, "<img src=x>", "needs a token with the approve role")
	if seen := evaluate[string](b, "document.cookie + location.href + document.documentElement.outerHTML"); strings.Contains(seen, "secret") ||
		strings.Contains(seen, "session") {
		t.Errorf("a script can see the token or the session: %s", seen)
	}

	topic.Partitions = 6
	_, err := p.Client.PutTopic(t.Context(), topic)
	must(t, err)
	b.click(".caller button")
	signIn(approver)
	b.inspect("groups")
	b.click(".groups .button")
	b.await("#stale", "the config of topic orders changed")
	b.await("#approve:disabled", "Approve")
	b.await("#verdict", "unknown")
	b.inspect("stale")
	b.click("#stale button")
	b.click("#approve")
	b.await("main", "version 2", "Approved by lead")
}
