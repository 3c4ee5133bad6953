package api

import (
	"net/http"

	"planner/internal/access"
	"planner/internal/admission"
	"planner/planner"
	"planner/planner/simulate"
)

func (s *server) simulateRoutes() {
	s.route("POST /v1/simulate", access.Read, s.postSimulate)
	s.route("GET /v1/simulate", access.Read, s.getSimulate)
}

// @Summary	Say who will read which partition
// @Tags		stateless
// @Param		scenario	body		planner.Scenario	true	"The group and its topics"
// @Success	200			{object}	planner.Result
// @Router		/v1/simulate [post]
func (s *server) postSimulate(w http.ResponseWriter, r *http.Request) error {
	var scenario planner.Scenario
	if err := newQuery(r).err(); err != nil {
		return err
	}
	if err := decode(r, &scenario); err != nil {
		return err
	}
	return answerSimulation(w, r, &scenario, nil)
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
func (s *server) getSimulate(w http.ResponseWriter, r *http.Request) error {
	scenario, notes, err := s.queryScenario(r.Context(), newQuery(r))
	if err != nil {
		return err
	}
	return answerSimulation(w, r, scenario, notes)
}

func answerSimulation(w http.ResponseWriter, r *http.Request, scenario *planner.Scenario, notes []planner.Finding) error {
	if err := admission.Scenario(r.Context(), scenario, 1); err != nil {
		return err
	}
	result, err := simulate.Run(r.Context(), scenario)
	if err != nil {
		return err
	}
	result.Findings = planner.WorstFirst(append(result.Findings, notes...))
	return respond(w, http.StatusOK, result)
}
