package api

import (
	"net/http"

	"planner/internal/access"
	"planner/internal/admission"
	"planner/planner"
	"planner/planner/keys"
)

func (s *server) keyRoutes() {
	s.route("POST /v1/keys", access.Read, s.postKeys)
	s.queryRoute("GET /v1/keys", access.Read, s.getKeys)
	s.route("POST "+topicPath+"/keys", access.Read, s.postTopicKeys)
	s.queryRoute("GET "+topicPath+"/keys", access.Read, s.getTopicKeys)
}

// @Summary	Say which partition and consumer get each key, and what skew the keys cause
// @Tags		stateless
// @Param		request	body		keys.KeyRequest	true	"A scenario, or only its topics, with keys or counts"
// @Success	200		{object}	keys.KeyReport
// @Router		/v1/keys [post]
func (s *server) postKeys(w http.ResponseWriter, r *http.Request) error {
	var request keys.KeyRequest
	if err := decode(r, &request); err != nil {
		return err
	}
	return answerKeys(w, r, &request, nil)
}

// @Summary		Say which partition and consumer get each key, from one line
// @Description	The parameters of GET /v1/simulate describe the group, if there is one.
// @Tags			stateless
// @Param			topic		query		string		true	"name:partitions, or a bare name to use its stored config or the broker"
// @Param			key			query		[]string	true	"A key"	collectionFormat(multi)
// @Param			encoding	query		string		false	"How the keys are written"	Enums(text, hex, base64)
// @Param			route		query		string		false	"The route that the records name"
// @Param			partitioner	query		string		false	"Whose default partitioner places the keys"	Enums(java, librdkafka, sarama, franz-go)
// @Success		200			{object}	keys.KeyReport
// @Router			/v1/keys [get]
func (s *server) getKeys(w http.ResponseWriter, r *http.Request, q *query) error {
	sample := querySample(q)
	scenario, notes, err := s.queryScenario(r.Context(), q)
	if err != nil {
		return err
	}
	return answerKeys(w, r, &keys.KeyRequest{Scenario: *scenario, KeySample: sample}, notes)
}

func querySample(q *query) keys.KeySample {
	return keys.KeySample{
		Keys: q.all("key"), Encoding: keys.KeyEncoding(q.text("encoding")),
		Route: q.text("route"), Partitioner: planner.Client(q.text("partitioner")),
	}
}

func answerKeys(w http.ResponseWriter, r *http.Request, request *keys.KeyRequest, notes []planner.Finding) error {
	if err := admission.Scenario(r.Context(), &request.Scenario, 1); err != nil {
		return err
	}
	report, err := keys.Run(r.Context(), request)
	if err != nil {
		return err
	}
	report.Findings = planner.WorstFirst(append(report.Findings, notes...))
	return respond(w, http.StatusOK, report)
}

// @Summary	Follow a sample of keys through a stored or live topic, and a group
// @Tags		configs
// @Param		question	body		keys.KeyQuestion	true	"Keys or counts"
// @Success	200			{object}	keys.KeyReport
// @Router		/v1/clusters/{cluster}/topics/{topic}/keys [post]
func (s *server) postTopicKeys(w http.ResponseWriter, r *http.Request) error {
	var question keys.KeyQuestion
	if err := decode(r, &question); err != nil {
		return err
	}
	return s.answerTopicKeys(w, r, &question)
}

// @Summary	Follow keys through a stored or live topic, and a group
// @Tags		configs
// @Param		key			query		[]string	true	"A key"	collectionFormat(multi)
// @Param		encoding	query		string		false	"How the keys are written"	Enums(text, hex, base64)
// @Param		route		query		string		false	"The route that the records name"
// @Param		partitioner	query		string		false	"Whose default partitioner places the keys"	Enums(java, librdkafka, sarama, franz-go)
// @Param		group		query		string		false	"The group whose consumers are to be named"
// @Param		owners		query		string		false	"live, or a plan's version, latest or approved"	default(approved)
// @Success	200			{object}	keys.KeyReport
// @Router		/v1/clusters/{cluster}/topics/{topic}/keys [get]
func (s *server) getTopicKeys(w http.ResponseWriter, r *http.Request, q *query) error {
	question := &keys.KeyQuestion{KeySample: querySample(q), Group: q.exact("group"), Owners: q.text("owners")}
	if err := q.err(); err != nil {
		return err
	}
	return s.answerTopicKeys(w, r, question)
}

func (s *server) answerTopicKeys(w http.ResponseWriter, r *http.Request, question *keys.KeyQuestion) error {
	key, err := s.topicKey(r)
	if err != nil {
		return err
	}
	report, err := s.service.PlaceKeys(r.Context(), key, question)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, report)
}
