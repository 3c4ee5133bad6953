package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"planner/conformance/rig"
)

// startDemo returns the address that the demo prints. When the test ends it presses Ctrl-C, and looks for leftovers.
func startDemo(t *testing.T) (url string) {
	t.Helper()
	build := rig.Command("go", "build", "-o", "dist/demo", "./examples/demo")
	build.Dir = rig.Path("..")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	temporary, cmd := t.TempDir(), rig.Command(rig.Path("../dist/demo"), "-port", "0")
	cmd.Env = append(os.Environ(), "TMPDIR="+temporary)
	demo, err := rig.Start(cmd)
	must(t, err)
	t.Cleanup(func() {
		defer demo.Stop()
		must(t, cmd.Process.Signal(os.Interrupt))
		_ = demo.Await(func(context.Context) error { return errors.New("still running") }) // It returns when the demo ends.
		if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 || cmd.ProcessState.ExitCode() != 0 {
			t.Errorf("the demo ended with %v, and left %v (%v):\n%s", cmd.ProcessState, left, err, demo.Log())
		}
	})
	must(t, demo.Await(func(context.Context) error {
		if url = regexp.MustCompile(`http://[\d.:]+`).FindString(demo.Log()); url == "" {
			return errors.New("the demo has printed no address")
		}
		return nil
	}))
	return url
}

// awaitLag waits until the live panel, which refreshes itself, shows such a lag.
func (b *tab) awaitLag(want func(int) bool) {
	b.t.Helper()
	must(b.t, rig.Eventually(func(context.Context) error {
		if lag := evaluate[int](b, `Number(document.querySelector("[data-lag]")?.dataset.lag ?? -1)`); lag < 0 || !want(lag) {
			return fmt.Errorf("the lag is %d", lag)
		}
		return nil
	}))
}

// tabTo presses Tab until the focus is on the control with this text.
func (b *tab) tabTo(text string) {
	b.t.Helper()
	for range 30 {
		b.do(chromedp.KeyEvent(kb.Tab))
		if strings.TrimSpace(evaluate[string](b, `document.querySelector(":focus-visible")?.innerText ?? ""`)) == text {
			return
		}
	}
	b.t.Fatalf("the Tab key does not reach %q", text)
}

func TestDemoFromTheListToDrainedLagByKeyboard(t *testing.T) {
	url := startDemo(t)
	b := newTab(t)
	b.follow(chromedp.Navigate(url))
	b.await(".groups", "payments", "Review version 2")
	b.tabTo("Review version 2")
	b.follow(chromedp.KeyEvent(kb.Enter))
	b.await("h1", "payments", "proposed")
	if !evaluate[bool](b, `document.querySelector(".overloaded").closest(".row").innerText.startsWith("small")`) {
		t.Error("the page does not show small as overloaded")
	}
	b.await("#verdict", "differs")
	b.awaitLag(func(lag int) bool { return lag > 1500 })
	b.inspect("plan")

	b.tabTo("Approve")
	b.follow(chromedp.KeyEvent(kb.Enter))
	b.await("h1", "approved")
	b.await("#verdict", "in sync")
	// What remains is the work of the last few commit intervals.
	b.awaitLag(func(lag int) bool { return lag < 600 })
	b.inspect("drained")

	b.click(".brand")
	b.await(".groups", "payments", "against version 2", "in sync")
	b.inspect("demo-groups")
}
