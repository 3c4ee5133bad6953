package api

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"planner/planner"
	"planner/storage"
)

// sentPath is the path as the caller escaped it. Routing on it lets a group id hold a slash or a percent sign.
// EscapedPath alone would turn %2F into a slash wherever another character, such as |, was left unescaped.
func sentPath(r *http.Request) string { return cmp.Or(r.URL.RawPath, r.URL.EscapedPath()) }

func pathValue(r *http.Request, name string) string {
	value, _ := url.PathUnescape(chi.URLParam(r, name)) // net/http has refused a bad escape
	return value
}

func (s *server) cluster(r *http.Request) (string, error) {
	name := pathValue(r, "cluster")
	return name, s.service.CheckCluster(name)
}

func (s *server) topicKey(r *http.Request) (storage.Key, error) {
	return s.service.TopicKey(pathValue(r, "cluster"), pathValue(r, "topic"))
}

func (s *server) groupKey(r *http.Request) (storage.Key, error) {
	return s.service.GroupKey(pathValue(r, "cluster"), pathValue(r, "group"))
}

func (s *server) planKey(r *http.Request) (storage.Key, storage.Version, error) {
	key, err := s.groupKey(r)
	version, ok := storage.ParseVersion(pathValue(r, "version"))
	if err == nil && !ok {
		err = planner.Invalidf("version", "must be a number from 1, latest or approved, not %q", pathValue(r, "version"))
	}
	return key, version, err
}
