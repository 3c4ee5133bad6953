package api

import (
	"context"
	"net/http"

	"planner/internal/access"
	"planner/internal/admission"
	"planner/planner"
	"planner/planner/simulate"
)

func (s *server) simulateRoutes() {
	s.route("POST /v1/simulate", access.Read, s.postSimulate)
	s.queryRoute("GET /v1/simulate", access.Read, s.getSimulate)
	s.route("POST /v1/compare", access.Read, s.compare)
}

// @Summary	Say who will read which partition
// @Tags		stateless
// @Param		scenario	body		planner.Scenario	true	"The group and its topics"
// @Success	200			{object}	planner.Result
// @Router		/v1/simulate [post]
func (s *server) postSimulate(w http.ResponseWriter, r *http.Request) error {
	scenario := &planner.Scenario{}
	if err := decode(r, scenario); err != nil {
		return err
	}
	return answerSimulation(w, r, scenario, nil)
}

// @Summary	Say who will read which partition, from one line
// @Tags		stateless
// @Param		topic		query		[]string	true	"name:partitions, or a bare name to use its stored config or the broker"	collectionFormat(multi)
// @Param		consumers	query		int			false	"The number of equal consumers"
// @Param		weights		query		string		false	"One weight for each consumer, such as 3,2,1"
// @Param		parallelism	query		int			false	"The number of Flink subtasks"
// @Param		strategy	query		string		false	"The default is weighted, or flink with parallelism"
// @Param		client		query		string		false	"Whose assignor code runs"
// @Param		static		query		bool		false	"Whether the consumers are static members"
// @Param		cluster		query		string		false	"Where bare topics are looked up"	default(default)
// @Success	200			{object}	planner.Result
// @Router		/v1/simulate [get]
func (s *server) getSimulate(w http.ResponseWriter, r *http.Request, q *query) error {
	scenario, notes, err := s.queryScenario(r.Context(), q)
	if err != nil {
		return err
	}
	return answerSimulation(w, r, scenario, notes)
}

func answerSimulation(w http.ResponseWriter, r *http.Request, scenario *planner.Scenario, notes []planner.Finding) error {
	result, err := runAdmitted(r.Context(), scenario)
	if err != nil {
		return err
	}
	result.Findings = planner.WorstFirst(append(result.Findings, notes...))
	return respond(w, http.StatusOK, result)
}

func runAdmitted(ctx context.Context, scenario *planner.Scenario) (*planner.Result, error) {
	if err := admission.Scenario(ctx, scenario, 1); err != nil {
		return nil, err
	}
	return simulate.Run(ctx, scenario)
}

// @Summary	Put every strategy side by side, best first
// @Tags		stateless
// @Param		scenario	body		planner.Scenario	true	"The group and its topics"
// @Success	200			{object}	simulate.Comparison
// @Router		/v1/compare [post]
func (s *server) compare(w http.ResponseWriter, r *http.Request) error {
	scenario := &planner.Scenario{}
	if err := decode(r, scenario); err != nil {
		return err
	}
	if err := admission.Scenario(r.Context(), scenario, len(planner.AllStrategies)); err != nil {
		return err
	}
	comparison, err := simulate.Compare(r.Context(), scenario)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, comparison)
}
