package web_test

import (
	"html"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"planner/internal/apitest"
	"planner/internal/postgres/postgrestest"
	"planner/internal/service"
	"planner/internal/web"
)

func TestMain(m *testing.M) { postgrestest.Main(m) }

// visitor calls a service's pages. It follows no redirect.
type visitor struct {
	*apitest.Server
	t *testing.T
	// headers go with every request, the API's too.
	headers []string
}

func start(t *testing.T, o apitest.Options) *visitor {
	t.Helper()
	o.Pages = func(svc *service.Service) http.Handler {
		return web.New(svc, o.API.Tokens, slog.New(slog.NewTextHandler(t.Output(), nil)))
	}
	return &visitor{Server: apitest.Start(t, o), t: t}
}

func (v visitor) with(headers ...string) *visitor {
	v.headers = headers
	return &v
}

type page struct {
	t      *testing.T
	status int
	header http.Header
	html   string
}

func (v *visitor) get(path string) *page { return v.send(http.MethodGet, path, nil) }

func (v *visitor) post(path string, form url.Values) *page {
	return v.send(http.MethodPost, path, form)
}

func (v *visitor) send(method, path string, form url.Values) *page {
	v.t.Helper()
	r, err := http.NewRequestWithContext(v.t.Context(), method, v.URL+path, strings.NewReader(form.Encode()))
	if err != nil {
		v.t.Fatal(err)
	}
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, header := range v.headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	answer, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		v.t.Fatal(err)
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if err != nil {
		v.t.Fatal(err)
	}
	return &page{v.t, answer.StatusCode, answer.Header, string(body)}
}

var tag = regexp.MustCompile(`<[^>]*>`)

func (p *page) text() string {
	return html.UnescapeString(strings.Join(strings.Fields(tag.ReplaceAllString(p.html, " ")), " "))
}

// want ends the test unless the page has this status and shows each of the texts.
func (p *page) want(status int, texts ...string) *page {
	p.t.Helper()
	if p.status != status {
		p.t.Fatalf("got %d, want %d: %.2000s", p.status, status, p.text())
	}
	for _, text := range texts {
		if !strings.Contains(p.text(), text) {
			p.t.Fatalf("the page lacks %q: %.4000s", text, p.text())
		}
	}
	return p
}

// link returns the address of the first link with this text.
func (p *page) link(text string) string {
	p.t.Helper()
	for _, a := range regexp.MustCompile(`<a [^>]*href="([^"]*)"[^>]*>([^<]*)`).FindAllStringSubmatch(p.html, -1) {
		if html.UnescapeString(a[2]) == text {
			address, _, _ := strings.Cut(html.UnescapeString(a[1]), "#")
			return address
		}
	}
	p.t.Fatalf("the page has no link %q: %.4000s", text, p.text())
	return ""
}

func (p *page) location() string {
	p.t.Helper()
	return p.want(http.StatusSeeOther).header.Get("Location")
}

const (
	payments = "/clusters/default/groups/payments"
	orders   = "{partitions: 4, load: [400, 300, 200, 100]}"
	// byRange gives a the loads 400 and 300, and b the loads 200 and 100.
	byRange  = "{strategy: range, static: true, subscribe: [orders], consumers: [{id: a}, {id: b}]}"
	byWeight = "{subscribe: [orders], consumers: [{id: a, capacity: 625}, {id: b, capacity: 625}]}"
)

// put stores a config, given in YAML, at a path such as "groups/payments".
func (v *visitor) put(path, config string) {
	v.t.Helper()
	if r := v.Call("PUT "+apitest.Default+"/"+path, "---\n"+config, v.headers...); r.Status >= http.StatusMultipleChoices {
		v.t.Fatal(r.Body)
	}
}

// propose stores the group payments, and returns the address of its new plan.
func (v *visitor) propose(config string) string {
	v.t.Helper()
	v.put("groups/payments", config)
	return v.post(payments+"/plans", nil).location()
}
