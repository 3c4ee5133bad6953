package web

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"planner/api"
	"planner/internal/admission"
	"planner/internal/service"
	"planner/planner"
	"planner/planner/document"
	"planner/planner/simulate"
)

const (
	whatIfFormBytes = 4 << 20
	// editableBytes is the longest scenario that is put in the editor unasked.
	editableBytes = 64 << 10
)

const exampleScenario = `strategy: range
static: true
topics:
  - name: orders
    partitions: 12
    # messages/s of each partition
    load: [420, 380, 310, 260,
      90, 80, 70, 60, 60, 50, 40, 30]
  - name: refunds
    partitions: 3
    rate: 150
consumers:
  - id: worker
    replicas: 4
    capacity: 700 # messages/s
sizing:
  headroom: 0.2
`

type whatIfPage struct {
	Scenario string
	Problem  *api.Problem
	// Comparison, Chart and Findings are absent for a scenario that only asks for a capacity.
	Comparison *simulate.Comparison
	Contenders []contender
	Own        *simulate.Contender
	Chart      *chart
	Findings   excerpt[planner.Finding]
	// Curve is nil where the scenario has no capacity to hold its load against. NoCurve then says what is missing.
	Curve                     *curve
	NoCurve                   string
	CompareCurl, CapacityCurl string
}

type contender struct {
	*simulate.Contender
	Profile *profile
}

func (s *site) whatIfExample(w http.ResponseWriter, r *http.Request) error {
	return s.whatIf(w, r, exampleScenario)
}

func (s *site) whatIfTyped(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(w, r, whatIfFormBytes); err != nil {
		return err
	}
	return s.whatIf(w, r, strings.ReplaceAll(r.PostForm.Get("scenario"), "\r\n", "\n"))
}

// whatIfPlan starts from a plan's inputs.
func (s *site) whatIfPlan(w http.ResponseWriter, r *http.Request) error {
	_, plan, err := s.namedPlan(r)
	if err != nil {
		return err
	}
	text, err := document.YAML(plan.Inputs)
	if err != nil {
		return err
	}
	if len(text) > editableBytes {
		return planner.Invalidf("", "this plan's inputs are too large to edit here: "+
			"take its inputs from GET /v1%s, and run planner compare on them", strings.TrimSuffix(r.URL.EscapedPath(), "/what-if"))
	}
	return s.whatIf(w, r, string(text))
}

// whatIf answers a scenario. Whatever goes wrong is shown beside it, so that nothing typed is lost.
func (s *site) whatIf(w http.ResponseWriter, r *http.Request, text string) error {
	page := &whatIfPage{Scenario: text}
	if err := page.answer(r.Context(), s.service); err != nil {
		problem := api.Explain(s.log, w, r, err)
		return show(s, w, r, problem.Status, "what-if", &whatIfPage{Scenario: text, Problem: problem})
	}
	page.CompareCurl, page.CapacityCurl = s.curl(r, "/v1/compare", text), s.curl(r, "/v1/capacity", text)
	return show(s, w, r, http.StatusOK, "what-if", page)
}

func (p *whatIfPage) answer(ctx context.Context, svc *service.Service) error {
	var scenario planner.Scenario
	if err := document.Decode([]byte(p.Scenario), &scenario); err != nil {
		return err
	}
	onlySizing := scenario.Sizing != nil && len(scenario.Consumers) == 0 && scenario.Parallelism == nil
	if !onlySizing {
		if err := p.compare(ctx, &scenario); err != nil {
			return err
		}
	}
	forecast, err := svc.Capacity(ctx, &scenario, nil)
	if bad, ok := errors.AsType[planner.Invalid](err); ok && scenario.Sizing == nil {
		p.NoCurve = bad.Error() // No question was asked, so it is no fault that it cannot be answered.
		return nil
	}
	if err == nil {
		p.Curve = newCurve(forecast)
	}
	return err
}

func (p *whatIfPage) compare(ctx context.Context, scenario *planner.Scenario) error {
	if err := admission.Scenario(ctx, scenario, len(planner.AllStrategies)); err != nil {
		return err
	}
	m, err := planner.Compile(scenario)
	if err != nil {
		return err
	}
	if p.Comparison, err = simulate.Compare(ctx, scenario); err != nil {
		return err
	}
	var profiles []*profile
	for i := range p.Comparison.Strategies {
		c := &p.Comparison.Strategies[i]
		profiles = append(profiles, profileOf(&c.Result))
		p.Contenders = append(p.Contenders, contender{c, profiles[i]})
		if c.Current {
			p.Own, p.Chart, p.Findings = c, newChart(m, &c.Result, "", 0), excerptOf(c.Findings, mostFindings)
		}
	}
	alignProfiles(profiles)
	return nil
}

func profileOf(result *planner.Result) *profile {
	totalWeight := 0.0
	for _, c := range result.Consumers {
		totalWeight += c.Weight
	}
	multiples := make([]float64, len(result.Consumers))
	for i, c := range result.Consumers {
		multiples[i] = share(c.Load, c.Weight/totalWeight*result.Summary.TotalLoad)
	}
	return newProfile(multiples)
}
