package api

import (
	"net/http"

	"github.com/swaggest/swgui/v5emb"

	"planner/openapi"
)

func (s *server) docsRoutes() {
	s.public("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) error {
		write(w, http.StatusOK, "application/json", openapi.Document)
		return nil
	})
	page := v5emb.New("planner", "/openapi.json", "/docs/")
	s.router.Method(http.MethodGet, "/docs", page)
	s.router.Method(http.MethodGet, "/docs/*", page)
}
