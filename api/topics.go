package api

import (
	"net/http"

	"planner/internal/access"
	"planner/planner"
)

func (s *server) topicRoutes() {
	s.queryRoute("GET "+clusterPath+"/topics", access.Read, s.listTopics)
	s.route("GET "+topicPath, access.Read, s.getTopic)
	s.queryRoute("PUT "+topicPath, access.Write, s.putTopic)
	s.queryRoute("DELETE "+topicPath, access.Write, s.deleteTopic)
}

// @Summary Read a topic's config
// @Tags configs
// @Success 200 {object} planner.TopicConfig
// @Success 304 "If-None-Match has the ETag"
// @Router /v1/clusters/{cluster}/topics/{topic} [get]
func (s *server) getTopic(w http.ResponseWriter, r *http.Request) error {
	key, err := s.topicKey(r)
	if err != nil {
		return err
	}
	topic, err := s.service.Topic(r.Context(), key)
	if err != nil {
		return err
	}
	return respondConfig(w, r, http.StatusOK, topic, topic.Stamp)
}

// @Summary Store a topic's config
// @Description An identical config keeps its revision. Routes are stored with their partitions filled in.
// @Description An edit that would send keys to other partitions gets 409, with the share affected.
// @Tags configs
// @Param config body planner.Topic true "The name may be left out"
// @Param confirm_remap query bool false "Go ahead although keys change partition"
// @Param If-Match header string false "The ETag that was read; a stale one gets 412"
// @Success 200,201 {object} planner.TopicConfig
// @Router /v1/clusters/{cluster}/topics/{topic} [put]
func (s *server) putTopic(w http.ResponseWriter, r *http.Request, q *query) error {
	key, err := s.topicKey(r)
	if err != nil {
		return err
	}
	confirmRemap := q.flag("confirm_remap")
	if err := q.err(); err != nil {
		return err
	}
	var body planner.TopicConfig
	if err := decode(r, &body); err != nil {
		return err
	}
	topic, created, err := s.service.PutTopic(r.Context(), key, body.Topic, precondition(r), confirmRemap)
	if err != nil {
		return err
	}
	return respondConfig(w, r, createdOr200(created), topic, topic.Stamp)
}

// @Summary Delete a topic's config, and keep the plans made from it
// @Tags configs
// @Param confirm_remap query bool false "Go ahead although the topic has routes, whose mapping is then lost"
// @Param If-Match header string false "The ETag that was read; a stale one gets 412"
// @Success 204 "Deleted"
// @Router /v1/clusters/{cluster}/topics/{topic} [delete]
func (s *server) deleteTopic(w http.ResponseWriter, r *http.Request, q *query) error {
	key, err := s.topicKey(r)
	if err != nil {
		return err
	}
	confirmRemap := q.flag("confirm_remap")
	if err := q.err(); err != nil {
		return err
	}
	return noContent(w, s.service.DeleteTopic(r.Context(), key, precondition(r), confirmRemap))
}
