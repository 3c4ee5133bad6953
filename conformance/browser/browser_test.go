// Package browser uses the review pages in real Chromium, against the real binary and the real demo.
package browser

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"planner/conformance/rig"
)

var screenshots = flag.String("screenshots", "", "a directory for a picture of each page that is inspected")

// chromium is the browser that the tests share.
var chromium context.Context

func TestMain(m *testing.M) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		log.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		// No name resolves, so whatever works here works offline.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	chromium, _ = chromedp.NewContext(allocator)
	if err := chromedp.Do(chromium); err != nil {
		log.Fatal(err)
	}
	m.Run()
	_ = chromedp.Cancel(chromium) // stop kills whatever is left
	stop()
}

// tab is a page with cookies of its own. Its test fails on anything that the page logs, such as a breach of its policy.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(chromium, chromedp.WithNewBrowserContext())
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	b, console := &tab{t, ctx}, chromedp.Console(ctx)
	var listener sync.WaitGroup
	listener.Go(func() {
		for message, err := range console {
			// The tests ask for refusals, and check them where they do.
			if err == nil && !strings.Contains(message.Text, "a status of 401") && !strings.Contains(message.Text, "a status of 400") {
				t.Errorf("the page logged: %s (%s)", message, message.URL)
			}
		}
	})
	t.Cleanup(func() { closeTab(); cancel(); listener.Wait() })
	b.do(chromedp.EmulateViewport(wide.width, wide.height))
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

// follow takes steps that load another page.
func (b *tab) follow(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, steps...)
	must(b.t, err)
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.follow(chromedp.Click(chromedp.CSS(selector)))
}

func evaluate[T any](b *tab, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

// await waits until the first element that a selector finds shows each of the texts.
func (b *tab) await(selector string, texts ...string) {
	b.t.Helper()
	must(b.t, rig.Eventually(func(context.Context) error {
		shown := evaluate[string](b, fmt.Sprintf("document.querySelector(%q)?.innerText ?? ''", selector))
		for _, text := range texts {
			if !strings.Contains(shown, text) {
				return fmt.Errorf("%s lacks %q: %s", selector, text, shown)
			}
		}
		return nil
	}))
}

type look struct {
	name, scheme  string
	width, height int64
}

var wide = look{"light", "light", 1200, 800}

// faults lists what would make a page hard to read or to use.
const faults = `[
	document.documentElement.scrollWidth > document.documentElement.clientWidth && "the page scrolls sideways",
	...[...document.querySelectorAll("input:not([type=hidden]), textarea")]
		.map(e => !e.labels.length && !e.ariaLabel && e.name + " has no label"),
	...performance.getEntriesByType("resource").map(e => !e.name.startsWith(location.origin) && "it loads " + e.name),
	performance.getEntries().reduce((sum, e) => sum + (e.decodedBodySize ?? 0), 0) > 500e3 && "it is over 500 KB",
].filter(Boolean)`

// inspect checks the page in dark, on a narrow screen and in light.
func (b *tab) inspect(name string) {
	b.t.Helper()
	backgrounds := map[string]bool{}
	for _, l := range []look{{"dark", "dark", wide.width, wide.height}, {"narrow", "light", 360, 740}, wide} {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: l.scheme}}
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		must(b.t, err)
		b.do(chromedp.EmulateViewport(l.width, l.height))
		for _, fault := range evaluate[[]string](b, faults) {
			b.t.Errorf("%s, %s: %s", name, l.name, fault)
		}
		backgrounds[evaluate[string](b, "getComputedStyle(document.body).backgroundColor")] = true
		if *screenshots != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			must(b.t, err)
			must(b.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+l.name+".png"), picture, 0o600))
		}
	}
	if len(backgrounds) != 2 {
		b.t.Errorf("%s: want one background for light and one for dark, got %v", name, backgrounds)
	}
}
