package api

import (
	"net/http"

	"planner/internal/access"
	"planner/planner"
	"planner/planner/simulate"
)

func (s *server) ownerRoutes() {
	s.queryRoute("POST /v1/owners", access.Read, s.postOwners)
	s.queryRoute("GET /v1/owners", access.Read, s.getOwners)
	s.queryRoute("GET "+planPath+"/owners", access.Read, s.planOwners)
}

func queryQuestion(q *query) simulate.Question {
	question := simulate.Question{Consumers: q.all("consumer"), Partitions: q.all("partition")}
	question.Validate(&q.bad)
	return question
}

// @Summary	Say what some consumers will own, and who will own some partitions
// @Tags		stateless
// @Param		scenario	body		planner.Scenario	true	"The group and its topics"
// @Param		consumer	query		[]string			false	"A consumer's id or a subtask's number"	collectionFormat(multi)
// @Param		partition	query		[]string			false	"A partition, such as orders-19"		collectionFormat(multi)
// @Success	200			{object}	simulate.Owners
// @Router		/v1/owners [post]
func (s *server) postOwners(w http.ResponseWriter, r *http.Request, q *query) error {
	question := queryQuestion(q)
	if err := q.err(); err != nil {
		return err
	}
	scenario := &planner.Scenario{}
	if err := decode(r, scenario); err != nil {
		return err
	}
	return answerScenarioOwners(w, r, scenario, question)
}

// @Summary	Say what some consumers will own, and who will own some partitions, from one line
// @Tags		stateless
// @Param		consumer	query		[]string	false	"A consumer's id, such as consumer-0, or a subtask's number"				collectionFormat(multi)
// @Param		partition	query		[]string	false	"A partition, such as orders-19"											collectionFormat(multi)
// @Param		topic		query		[]string	true	"name:partitions, or a bare name to use its stored config or the broker"	collectionFormat(multi)
// @Param		consumers	query		int			false	"The number of equal consumers"
// @Param		weights		query		string		false	"One weight for each consumer, such as 3,2,1"
// @Param		parallelism	query		int			false	"The number of Flink subtasks"
// @Param		strategy	query		string		false	"The default is weighted, or flink with parallelism"
// @Param		client		query		string		false	"Whose assignor code runs"
// @Param		static		query		bool		false	"Whether the consumers are static members"
// @Param		cluster		query		string		false	"Where bare topics are looked up"	default(default)
// @Success	200			{object}	simulate.Owners
// @Router		/v1/owners [get]
func (s *server) getOwners(w http.ResponseWriter, r *http.Request, q *query) error {
	question := queryQuestion(q)
	scenario, _, err := s.queryScenario(r.Context(), q)
	if err != nil {
		return err
	}
	return answerScenarioOwners(w, r, scenario, question)
}

// @Summary	Say what a plan gives some consumers, and to whom it gives some partitions
// @Tags		plans
// @Param		consumer	query		[]string	false	"A consumer's id or a subtask's number"	collectionFormat(multi)
// @Param		partition	query		[]string	false	"A partition, such as orders-19"		collectionFormat(multi)
// @Success	200			{object}	simulate.Owners
// @Router		/v1/clusters/{cluster}/groups/{group}/plans/{version}/owners [get]
func (s *server) planOwners(w http.ResponseWriter, r *http.Request, q *query) error {
	key, version, err := s.planKey(r)
	if err != nil {
		return err
	}
	question := queryQuestion(q)
	if err := q.err(); err != nil {
		return err
	}
	plan, err := s.service.Plan(r.Context(), key, version)
	if err != nil {
		return err
	}
	return answerOwners(w, &plan.Result, question)
}

func answerScenarioOwners(w http.ResponseWriter, r *http.Request, scenario *planner.Scenario, question simulate.Question) error {
	result, err := runAdmitted(r.Context(), scenario)
	if err != nil {
		return err
	}
	return answerOwners(w, result, question)
}

func answerOwners(w http.ResponseWriter, result *planner.Result, question simulate.Question) error {
	owners, err := simulate.Lookup(result, question)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, owners)
}
